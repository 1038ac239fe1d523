"""Tells one version of rulelang from another."""

from __future__ import annotations

import hashlib
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[1]
_CODE = (".py", ".lark", ".c", ".h")


@cache
def code_digest() -> str:
    """A hash of rulelang's source, since two checkouts that play differently may share a version number."""
    digest = hashlib.sha256()
    files = (path for package in ("interpreter", "rulelang") for path in (_ROOT / package).rglob("*"))
    for name in sorted(path.relative_to(_ROOT).as_posix() for path in files if path.suffix in _CODE):
        digest.update(name.encode() + b"\0" + (_ROOT / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:12]
