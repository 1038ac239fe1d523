"""What goes wrong between the files of a stack, and how to say which file is the cause."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import evolve

from rulelang import syntax as s
from rulelang.diagnostics import Diagnostic, RulesError, error
from rulelang.files.lookup import Layer
from rulelang.source import Pos, fold

_MOST_CAUSES = 3


def heading(layers: Sequence[Layer]) -> s.Heading:
    """The last edition's heading, or the game's."""
    based = [(layer, layer.file.heading) for layer in layers if layer.file.heading and layer.base]
    games = [
        (layer, each)
        for layer, each in based
        if each.role == "game" and not any(other.number in layer.ancestors for other, _ in based)
    ]
    if len(games) > 1:
        raise _two_games(layers, games[0], games[1])
    if not games:
        message = (
            'these rules name no game: start a variant with `extends GAME`, or a game with `game "TITLE"`'
        )
        raise error(Pos(layers[-1].file.source), message)
    return [each for _, each in based if each.role != "variant"][-1]


def _two_games(
    layers: Sequence[Layer], first: tuple[Layer, s.Heading], second: tuple[Layer, s.Heading]
) -> RulesError:
    (one, its), (other, theirs) = first, second
    bringing = (layer for layer in layers if layer.named and other.number in layer.ancestors)
    links = [link.pos for layer in bringing for link in layer.file.links]
    pos = links[-1] if links and not other.named else theirs.pos
    if its.title != theirs.title:
        return error(pos, f'two games cannot be stacked: "{its.title}" and "{theirs.title}"')
    advice = ""
    if name := one.shipped or other.shipped:
        advice = (
            f"What ships builds on the shipped `{name}`, not on a copy of it. To combine them,\n"
            f"write your changes as a variant, in a file with another name that says `extends {name}`."
        )
    related = tuple((each.pos, "one copy is here") for each in (its, theirs))
    message = f'two games cannot be stacked, and these rules hold "{its.title}" twice'
    return RulesError([Diagnostic(pos, message, related=related, advice=advice)])


def clash(
    layers: Sequence[Layer], part: s.Part, first: tuple[Layer, Pos], second: tuple[Layer, Pos], in_text: bool
) -> Diagnostic:
    """Two variants replace one thing differently. With `in_text`, that thing is the part's text."""

    def link(layer: Layer, pos: Pos) -> str:
        name = pos.file_name.removesuffix(".txt").removesuffix(".rules")
        return layer.shipped or (name if name.replace("-", "_").isidentifier() else f'"{name}"')

    adding = [
        each.name.pos
        for layer, pos in (first, second)
        for each in layer.file.parts
        if each.action == "add" and each.pos is pos and each.kind not in s.NAMELESS
    ]
    if len(adding) == 2:
        return _same_name(part, adding[0], adding[1])
    # An edition that they are stacked on must be named too, unless one of them brings it.
    game = next(layer for layer in layers if layer.file.heading is heading(layers))
    brought = heading(layers).role == "game" or any(
        layer is game or (layer.file.links and game.number in layer.ancestors) for layer, _ in (first, second)
    )
    extended = [first, second] if brought else [(game, Pos(game.file.source)), first, second]
    advice = (
        "To use both, write a file that extends both and says which you want:\n"
        f"    extends {', '.join(link(*each) for each in extended)}\n"
        f"followed by your choice for {part.label}, such as a copy of one of these two."
    )
    if in_text:
        advice += '\nTexts do not clash if each adds to the old one: "{usual} More words."'
    message = f"two variants clash: they change {'the text of ' * in_text}{part.label} in different ways"
    return Diagnostic(second[1], message, related=((first[1], "the other change is here"),), advice=advice)


def _same_name(part: s.Part, first: Pos, second: Pos) -> Diagnostic:
    """Each variant declares a part of its own, so choosing one of them would break the other variant."""
    file = second.file_name
    message = f"two variants clash: each has its own {part.label}"
    advice = f"Rename one of them, as in `{part.name}_2`, in every line of {file} that has the name."
    if part.kind == "always":
        advice = "Give one of them other words."
    advice += "\nOnly if they are meant to be one, write a file that extends both and declares it again."
    return Diagnostic(second, message, related=((first, "the other is here"),), advice=advice)


def with_causes(problems: Sequence[Diagnostic], layers: Sequence[Layer]) -> list[Diagnostic]:
    """Adds to each error in a shipped file, which is correct by itself, the changes that may cause it."""
    sound = {layer.file.source: layer.file for layer in layers if layer.shipped}
    changes = [part for layer in layers if not layer.shipped for part in layer.file.parts]
    changes = [part for part in changes if part.action != "add"]

    def traced(problem: Diagnostic) -> Diagnostic:
        pos = problem.pos
        if problem.severity != "error" or problem.related or pos is None or pos.source not in sound:
            return problem
        around = [part for part in sound[pos.source].parts if part.pos.line <= pos.line][-1:]
        for names in (
            {*re.findall(r"\w+", fold(pos.text)), *(part.name.key for part in around)},
            {node.key for node in s.walk(*around) if isinstance(node, s.Name)},
        ):
            if causes := [part.name.pos for part in changes if part.name.key in names][:_MOST_CAUSES]:
                return evolve(problem, related=tuple((at, "this change may be the cause") for at in causes))
        return problem

    return [traced(problem) for problem in problems]
