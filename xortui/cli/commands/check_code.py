"""`xortui check-code`"""

import time
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any
from zlib import crc32

import click
from msgspec import convert, json

from xortui.cli.options import Options, json_option, setup_options
from xortui.cli.output import say, say_json
from xortui.cli.runs import open_and_tell
from xortui.engine.errors import InputError
from xortui.engine.run import Run
from xortui.explain.numbers import figure
from xortui.explain.summary import row_in_words
from xortui.files.disk import read_text
from xortui.files.storage.versioned import Format
from xortui.tutor.programs.problems import arguments, problems_for
from xortui.tutor.programs.running import call_step, shaped
from xortui.tutor.programs.verdict import Verdict, judge_answers

_ANSWERS = Format("xortui-answers", 1, "a file of answers (a program's name ends in .py)")
_Answers = list[dict[str, float | list[float | list[float | list[float]]]]]


@click.command
@click.argument("file", required=False, type=Path)
@click.option("--template", is_flag=True, help="Print a program to start from.")
@click.option("--problems", is_flag=True, help="Print the problems, to answer in any language.")
@click.option("--watch", is_flag=True, help="Check again at each save, until Ctrl+C.")
@json_option
@setup_options
def check_code_command(file: Path | None, as_json: bool, options: Options, **flags: bool) -> int:
    """Check your own backpropagation and name its mistakes.

    FILE is a .py file with a function step, which is run, or a file of answers.
    """
    run = open_and_tell(None, {"preset": "textbook", **options}, on_stderr=True).run
    setup, problems = run.setup, [*problems_for(run.setup)]
    asked = [*map(arguments, problems)]
    network = {key: getattr(setup, key) for key in ("bias", "activation", "output", "loss")}
    words = ", ".join([setup.shape, *map(" ".join, network.items())])
    sheet = {"id": crc32(json.encode([network, asked])), **network, "problems": asked}
    if [bool(file), flags["template"], flags["problems"]].count(True) != 1:
        raise InputError("Give one of FILE, --template and --problems.")
    if not file:
        template = (files("xortui.tutor.programs") / "template.txt").read_text("utf-8")
        text = json.encode({"format": "xortui-problems", "version": 1, **sheet}).decode()
        say(template.format(network=words, **asked[0]).strip() if flags["template"] else text)
        return 0

    text = read_text(file)
    while True:
        if file.suffix == ".py":
            got = call_step(str(file), text, asked)
        else:
            got = {"answers": _answers_in(text, file, sheet["id"], asked)}
        fault = got.get("fault")
        verdict = Verdict(False, [], fault) if fault else judge_answers(problems, got["answers"])
        if as_json:
            say_json(verdict)
        else:
            say(f"{words}.", verdict.message)
        if verdict.right and file.suffix == ".py" and not as_json:
            _train(run, file, text)
        if not flags["watch"]:
            return int(not verdict.right)
        click.echo("\nWaiting for the next save. Ctrl+C stops.\n", err=True)
        checked = text
        while text == checked:
            time.sleep(0.3)
            with suppress(InputError):  # an editor may remove or empty the file as it saves
                text = read_text(file) or checked


def _answers_in(text: str, file: Path, id: object, asked: list[dict[str, Any]]) -> list[Any]:
    with _ANSWERS.reading(text, file):
        given = json.decode(text)
        if given.get("id") != id:
            raise InputError("its id is not that of these problems. Give the same setup options")
        if len(answers := convert(given.get("answers"), _Answers)) != len(asked):
            raise InputError(f"there are {len(asked)} problems, but it answers {len(answers)}")
        return [*map(shaped, ((a.get("weights"), a.get("biases")) for a in answers), asked)]


def _train(run: Run, file: Path, source: str) -> None:
    setup, rows = run.setup, [arguments(run, row) for row in run.setup.training_rows]
    if "fault" in (got := call_step(str(file), source, rows, training=20_000)):
        say(f"\nBut it could not finish training on {setup.table.name}. {got['fault']}")
        return
    end = Run.start(setup.but(**got["answers"][0]))
    say(f"\nYour step trained on {setup.table.name} for {got['calls']:,} iterations:")
    for row, outputs in enumerate(end.outputs[:16]):
        say(f"  {row_in_words(setup, row)}, actual {', '.join(map(figure, outputs))}")
    say("Solved." if end.solved else "Not solved. That is down to the setup, not your code.")
