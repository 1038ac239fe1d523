"""Positions in which to try a card, and scenarios made of what was played. It runs in a worker."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from attrs import asdict

from interpreter.authoring import keeping, layouts
from interpreter.game import load
from interpreter.play import saves
from interpreter.server import limits
from interpreter.server.workshop.variant import Variant


def position(variant: Variant, card: str, players: Sequence[str]) -> dict[str, Any]:
    return asdict(layouts.tryout(variant.load(), card, players, limits.TRYOUT_SECONDS))


def scenario(save: Path, title: str) -> dict[str, Any]:
    rules = load(save)
    return {
        "text": keeping.kept_scenario(rules, saves.choose_scenario(rules.loaded.scenarios(), save), title)
    }
