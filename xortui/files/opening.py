"""Turns FILE and the setup options into a run."""

from pathlib import Path
from typing import Any

from msgspec.structs import replace

from xortui.engine.errors import InputError
from xortui.engine.run import Run
from xortui.engine.setup import make_setup
from xortui.files import saved
from xortui.files.disk import MAX_FILE_BYTES, decoded, parse_toml, read_bytes
from xortui.files.saved import Saved
from xortui.files.tables import load_table

_EXAMPLES = Path(__file__).parent / "examples"
EXAMPLES = ("mazur", "han-kamber", "relu-xor")


def open_run(source: str | None = None, **options: Any) -> Saved:
    """Opens a setup, a saved run or a published example. Options win over the file."""
    if source is None:
        return _started({}, Path(), options)
    path = Path(source)
    if source in EXAMPLES and not path.is_file():
        path = _EXAMPLES / f"{source}.toml"
    data = read_bytes(path, saved.MAX_SAVED_BYTES)
    if path.suffix == ".json" or data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{"):
        return _continued(saved.decode(data.removeprefix(b"\xef\xbb\xbf"), path), path, options)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB.")
    keys = parse_toml(decoded(data, path), path)
    try:
        return _started(keys, path.parent, options)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _started(keys: dict[str, Any], folder: Path, options: dict[str, Any]) -> Saved:
    if "table" in options:
        keys = {key: value for key, value in keys.items() if key not in ("inputs", "targets")}
        folder = Path()
    keys = {**keys, **options}
    if isinstance(keys.get("table"), str):
        keys["table"] = load_table(keys["table"], folder)
    return Saved(Run.start(make_setup(**keys)))


def _continued(opened: Saved, path: Path, options: dict[str, Any]) -> Saved:
    run = opened.run
    for key, value in options.items():
        if key == "rate":
            run = run.with_rate(value)
        elif key == "notation":
            run = replace(run, setup=run.setup.but(notation=value))
        else:
            raise InputError(
                f"{path} is a saved run, so only --rate and --notation can change, "
                f"not --{key.replace('_', '-')}."
            )
    return replace(opened, run=run)
