"""The steps in which a page shows a move: the cards as they lay at each sentence, and for how long."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from attrs import Factory, evolve, frozen

from interpreter.game import Game

STEP, HOLD = 0.55, 2.2  # Seconds for a scene, and for one whose new cards are about to be cleared away.
_ALL_STEPS = 2.5  # The steps of a long move, such as a deal, share this many seconds.
KEPT = 30  # The latest scenes of each seat. A page that is further behind misses the earlier ones.

Zones = dict[str, list[str | None]]
Gauges = Callable[[Game], dict[str, Any]]


@frozen
class Scene:
    zones: Zones
    attached: list[dict[str, Any]]
    told: int  # How many lines of the story go with it and with all before it.
    seconds: float = STEP
    gauges: dict[str, Any] = Factory(dict)  # Only for a scene that is held, since they take time to work out.


def _scene(game: Game, viewer: str, told: int) -> Scene:
    view = game.view(viewer)
    return Scene({key: cards for key, cards in view["zones"].items() if cards}, view["attached"], told)


def _is_cleared(start: Scene, now: Scene, then: Scene) -> bool:
    """Whether a card that has come into sight since the start is gone from its place in the next scene."""
    first, second, third = (
        Counter((key, card) for key, cards in each.zones.items() for card in cards if card)
        for each in (start, now, then)
    )
    return bool((second - first) & (second - third))


def scenes(viewer: str, start: Game, steps: Sequence[tuple[Game, int]], gauges: Gauges) -> list[Scene]:
    """The scenes for some positions, each given with its count of lines. Only the viewer's views are read."""
    found = [(start, _scene(start, viewer, 0))]
    for game, told in steps:
        scene, last = _scene(game, viewer, told), found[-1][1]
        if (scene.zones, scene.attached) == (last.zones, last.attached):
            found.pop()
        found.append((game, scene))
    (_, first), *rest = found
    timed = []
    for at, (game, scene) in enumerate(rest, 1):
        if at < len(rest) and _is_cleared(first, scene, rest[at][1]):
            timed.append(evolve(scene, seconds=HOLD, gauges=gauges(game)))
        else:
            timed.append(evolve(scene, seconds=min(STEP, _ALL_STEPS / len(rest))))
    return timed


def since(old: Sequence[tuple[int, Scene]], new: Sequence[tuple[int, Scene]]) -> list[Scene]:
    """The scenes with higher numbers than any of the old ones."""
    return [scene for number, scene in new if not old or number > old[-1][0]]


def as_data(scenes: Sequence[Scene], present: Zones) -> list[dict[str, Any]]:
    """Scenes as JSON, each with only the zones in which it differs from the picture that follows."""
    return [
        {
            "zones": {
                key: each.zones.get(key, [])
                for key in sorted(each.zones.keys() | present.keys())
                if each.zones.get(key) != present.get(key)
            },
            "attached": each.attached,
            "gauges": each.gauges,
            "told": each.told,
            "seconds": round(each.seconds, 2),
            "held": each.seconds == HOLD,
        }
        for each in scenes
    ]
