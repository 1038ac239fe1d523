"""Tells whether the machines of a cluster run the same Python and Dask."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from rulelang.diagnostics import listing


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
