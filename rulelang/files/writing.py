"""Writes files whole or not at all, so that a full disk or a kill damages nothing."""

from __future__ import annotations

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

DRAFTS = ".rulelang-*.draft"  # A kill in the middle of a write can leave one.


@contextlib.contextmanager
def draft(path: Path, data: bytes, mode: int = 0o666) -> Iterator[Path]:
    """A file beside `path` that holds the data, on the disk. An OSError in the block names `path`."""
    file = path.parent / DRAFTS.replace("*", secrets.token_hex(8))
    try:
        with open(file, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as out:
            out.write(data)
            out.flush()
            os.fsync(out.fileno())
        yield file
    except OSError as failure:
        raise OSError(failure.errno, failure.strerror, str(path)) from None
    finally:
        with contextlib.suppress(OSError):
            file.unlink()


def replace(path: Path, data: bytes, mode: int = 0o666) -> None:
    """A file that is there keeps its permissions, and a link keeps leading to it."""
    real = Path(os.path.realpath(path)) if path.is_symlink() else path
    with draft(real, data, mode) as file:
        with contextlib.suppress(OSError):
            shutil.copymode(real, file)
        os.replace(file, real)


def create(path: Path, data: bytes) -> None:
    """Raises FileExistsError rather than replace anything."""
    with draft(path, data) as file:
        path.touch(exist_ok=False)
        os.replace(file, path)


def append(path: Path, data: bytes) -> None:
    """Add a few lines in one write. If that fails, the file is cut back to what it was."""
    try:
        with open(path, "r+b", buffering=0) as out:
            size = out.seek(0, os.SEEK_END)
            try:
                while data:
                    data = data[out.write(data) :]
                os.fsync(out.fileno())
            except BaseException:
                out.truncate(size)
                raise
    except OSError as failure:
        raise OSError(failure.errno, failure.strerror, str(path)) from None
