"""Reading and writing a user's files, with errors that name the file and the cause."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

import msgspec

from xortui.engine.errors import InputError

MAX_FILE_BYTES = 5_000_000


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {cause(error)}.") from None
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit // 1_000_000} MB.")
    return data


def decoded(data: bytes) -> str:
    """UTF-8, UTF-16 or Windows' code page, tried in turn: statistics would garble a short "A⊕B"."""
    from bs4.dammit import UnicodeDammit  # slow to import, and most starts read no file

    encodings = [json.detect_encoding(data), "cp1252", "latin-1"]
    return UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""


def read_text(path: Path) -> str:
    return decoded(read_bytes(path))


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    try:
        return msgspec.toml.decode(text, type=dict[str, Any])
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None


def cause(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()


def check_writable(path: Path, overwrite: bool) -> None:
    """Refuse early, before long work, what `write_file` would refuse."""
    try:
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder.")
        if not path.absolute().parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
        if not overwrite and (path.exists() or path.is_symlink()):
            raise FileInTheWay(f"{path} already exists, and was left as it is.")
        if path.exists() and not path.is_file():
            raise InputError(f"Cannot write {path}: it is not an ordinary file.")
        if not os.access(path.resolve().parent, os.W_OK):
            raise InputError(f"Cannot write {path}: its folder is read-only.")
    except (OSError, RuntimeError) as error:  # RuntimeError: a loop of links
        raise InputError(f"Cannot write {path}: {cause(error)}.") from None


class FileInTheWay(InputError):
    """The caller may ask the user, then write again with `overwrite`."""


def write_file(path: Path, data: bytes, overwrite: bool = False) -> None:
    """All or nothing, and readable by its owner alone: a lab machine is shared."""
    check_writable(path, overwrite)
    try:
        target = path.resolve()
        descriptor, temporary = tempfile.mkstemp(dir=target.parent, prefix=".xortui-")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(descriptor)
            Path(temporary).replace(target)
        finally:
            Path(temporary).unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot write {path}: {cause(error)}.") from None
