"""Tells whether the machines of a cluster run the same code."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from rulelang.diagnostics import listing

_ROOT = Path(__file__).parents[2]
_CODE = (".py", ".lark", ".c", ".h")


@cache
def code_digest() -> str:
    """A hash of rulelang's source, since two checkouts that play differently may share a version number."""
    digest = hashlib.sha256()
    files = (path for package in ("interpreter", "rulelang") for path in (_ROOT / package).rglob("*"))
    for name in sorted(path.relative_to(_ROOT).as_posix() for path in files if path.suffix in _CODE):
        digest.update(name.encode() + b"\0" + (_ROOT / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:12]


def mismatches(versions: Mapping[str, Any]) -> str:
    """What differs in the result of Dask's `Client.get_versions`, in words; empty if nothing does."""

    def relevant(machine: Mapping[str, Any]) -> dict[str, str]:
        packages = machine.get("packages", {})
        python = ".".join(str(packages.get("python")).split(".")[:2])
        return {"Python": python, "dask": packages.get("dask"), "distributed": packages.get("distributed")}

    here = relevant(versions["client"])
    others = [
        ("the scheduler", versions["scheduler"]),
        *(("a worker", w) for w in versions["workers"].values()),
    ]
    found = [
        f"{role} has {name} {version} where this computer has {here[name]}"
        for role, machine in others
        for name, version in relevant(machine).items()
        if version != here[name]
    ]
    return listing(dict.fromkeys(found))
