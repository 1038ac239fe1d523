"""Writes files whole or not at all, so that a full disk or a kill damages nothing."""

from __future__ import annotations

import contextlib
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

DRAFTS = ".rulelang-*.draft"  # A kill in the middle of a write can leave one.
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4)  # In seconds, between attempts.
T = TypeVar("T")


def _patiently(action: Callable[..., T], *paths: Path) -> T:
    """On Windows a file is refused for the moment in which a virus scanner or OneDrive reads it."""
    for pause in _PAUSES:
        try:
            return action(*paths)
        except PermissionError:
            time.sleep(pause)
    return action(*paths)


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
        _patiently(os.replace, file, real)


def create(path: Path, data: bytes) -> None:
    """Raises FileExistsError rather than replace anything."""
    with draft(path, data) as file:
        path.touch(exist_ok=False)
        try:
            _patiently(os.replace, file, path)
        except OSError:
            with contextlib.suppress(OSError):
                path.unlink()
            raise


def append(path: Path, data: bytes) -> None:
    """Add a few lines in one write. If that fails, the file is cut back to what it was."""
    try:
        with _patiently(lambda: open(path, "r+b", buffering=0)) as out:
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
