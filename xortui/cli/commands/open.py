"""`xortui open`"""

from typing import Any

import click

from xortui.cli.launch import launch
from xortui.cli.options import app_options, setup_options


@click.command("open")
@click.argument("file")
@click.option(
    "--student", metavar="ID", help="For a lab: your id, for your own numbers and hand-in."
)
@app_options
@setup_options
def command(file: str, student: str | None, screen: str | None, options: dict[str, Any]) -> int:
    """Open the tutor on a file or an example.

    FILE is a setup, a saved run, a table, a lab, or a published example:
    mazur, han-kamber or relu-xor.
    """
    return launch(file, options, screen, new=True, student=student)
