"""Stacks the layers of a ruleset into one list of parts.

Each aspect of a part keeps the *claims* that set it outright and the changes that *build* on it. A
layer withdraws the claims and builds of the layers below it: those that it extends, and the base.
Claims that are still standing at the end must agree, or the variants clash. Builds apply on top of
the claim, left to right, so a replacement never drops what a variant beside it built.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import define, evolve, field, frozen

from rulelang import limits, vocabulary
from rulelang import syntax as s
from rulelang.diagnostics import Diagnostic, RulesError, article, error, misuse, nearest
from rulelang.files.lookup import Layer
from rulelang.source import Pos
from rulelang.variants import stacks, usual
from rulelang.variants.ordering import place_by_anchors

Key = tuple[str, str]  # A part's kind and folded name.
_EFFECTS = ("value", "body", "ways", "clauses")
# Rules that mention a removed card or move still hold, so these two leave their name behind.
_REMEMBERED = ("card", "move")


@frozen
class Overwrite:
    """A `change` that gives a block, a way to play or a rule's clauses without building on the old ones."""

    change: s.Part
    old: Any
    new: Any


@frozen
class Merged:
    layers: tuple[Layer, ...]
    heading: s.Heading
    parts: tuple[s.Part, ...]  # A removed card or move stays, with the action "remove".
    removed: Mapping[str, Pos]  # Where each removed name was removed.
    originals: Mapping[Key, s.Expr]  # The first value of whatever a variant gave another.
    overrides: Mapping[s.Name, s.Expr] = field(factory=dict)  # The settings from `--set` or a scenario.
    overwrites: tuple[Overwrite, ...] = ()


@define
class _Edit:
    """One value that a layer gives to an aspect of a part."""

    layer: Layer
    pos: Pos
    value: Any
    sweeping: bool = False  # From `change every`, which does not clash with the removal of a card.


@define
class _Draft:
    """A part while the layers are being applied to it."""

    part: s.Part
    origin: Layer
    claims: dict[usual.Aspect, list[_Edit]] = field(factory=dict)
    builds: dict[usual.Aspect, list[_Edit]] = field(factory=dict)
    rulings: list[_Edit] = field(factory=list)
    removal: _Edit | None = None

    def value(self, aspect: usual.Aspect) -> Any:
        claims = self.claims.get(aspect)
        value = claims[-1].value if claims else None
        for build in self.builds.get(aspect, ()):
            value = usual.build_on(aspect, value, build.value)
            if usual.size(value) > limits.CHECKING_WORK:
                raise error(build.pos, "with this `usual` written out, the rules take too much work to check")
        return value


def _below(lower: Layer, upper: Layer) -> bool:
    return lower is upper or lower.number in upper.ancestors or (lower.base and not upper.base)


def _gives_text(layer: Layer, card: s.Part) -> bool:
    changes = (each for each in layer.file.parts if (each.kind, each.name) == (card.kind, card.name))
    return any(entry.name.key == "text" for each in changes for entry in each.entries)


class _Merger:
    def __init__(self, layers: Sequence[Layer], problems: list[Diagnostic]) -> None:
        self.layers, self.problems = layers, problems
        self.drafts: dict[Key, _Draft] = {}
        self.originals: dict[Key, s.Expr] = {}
        self.overwrites: list[Overwrite] = []
        self._first_set: dict[tuple[int, Key, usual.Aspect], Pos] = {}

    def apply(self, layer: Layer, part: s.Part) -> None:
        draft = self.drafts.get((part.kind, part.name.key))
        if draft and draft.removal and part.action in ("change", "put") and self._settles(layer, draft):
            self._restore(draft.removal)
        if part.action == "every":
            self._change_every(layer, part)
        elif draft is None and (part.action in ("add", "put") or part.kind in ("setup", "turn")):
            self._add(layer, part)
        elif draft is None:
            raise self._unknown(part)
        elif part.action == "remove":
            self._remove(layer, part, draft)
        elif part.action == "add" and not draft.removal and self._repeats(layer, draft):
            alter = f"set {part.name} = …" if part.kind == "setting" else f"change {part.label}"
            advice = f"To alter it, write `{alter}`; to start afresh, `replace {part.label}`."
            message, first = (
                f"there is already {article(part.label)}",
                ((draft.part.pos, "it is declared here"),),
            )
            raise RulesError([Diagnostic(part.name.pos, message, related=first, advice=advice)])
        elif part.action in ("add", "replace"):
            self._replace(layer, part, draft)
        elif not (draft.removal and _below(draft.removal.layer, layer)):
            self._change(layer, part, draft)
        elif part.action == "put":
            self._replace(layer, part, draft)
        else:
            self._gone(layer, part, draft.removal)

    @staticmethod
    def _knows(layer: Layer, other: Layer) -> bool:
        return other is layer or other.number in layer.ancestors

    def _repeats(self, layer: Layer, draft: _Draft) -> bool:
        """Whether it is a mistake to declare this part again. To settle a clash, it is not."""
        return self._knows(layer, draft.origin) and not self._settles(layer, draft)

    def _settles(self, layer: Layer, draft: _Draft) -> bool:
        """Whether two variants clash over this part, and the layer extends both."""
        rivals = self._rivals(draft) or ()
        return bool(rivals) and all(edit.layer.number in layer.ancestors for edit in rivals)

    def _restore(self, removal: _Edit) -> None:
        """Take back a removal, with the rows or steps that went with it."""
        for draft in self.drafts.values():
            if draft.removal and draft.removal.pos is removal.pos:
                draft.removal = None

    def _warn(self, pos: Pos, message: str) -> None:
        self.problems.append(Diagnostic(pos, message, "warning"))

    def _unknown(self, part: s.Part) -> RulesError:
        others = [draft.part for (_, name), draft in self.drafts.items() if name == part.name.key]
        message = f"there is no {part.label} to {part.action}"
        if built_in := _built_in(part):
            return built_in
        if others:
            return _other_kind(part, others[0])
        known = [draft.part.name.text for (kind, _), draft in self.drafts.items() if kind == part.kind]
        return error(part.name.pos, message, nearest(part.name.text, known))

    def _add(self, layer: Layer, part: s.Part) -> None:
        draft = _Draft(part if part.action == "add" else evolve(part, action="add"), layer)
        draft.claims = {aspect: [_Edit(layer, part.pos, v)] for aspect, v in usual.aspects(part).items()}
        draft.rulings = [_Edit(layer, part.pos, text) for text in part.rulings or ()]
        self.drafts[part.kind, part.name.key] = draft

    def _gone(self, layer: Layer, part: s.Part, removal: _Edit) -> None:
        certain = self._knows(layer, removal.layer) and part.action != "remove"
        message = f"{part.label} has been removed" + ("" if certain else ", so this changes nothing")
        if certain or not layer.shipped:
            related = ((removal.pos, "it is removed here"),)
            self.problems.append(
                Diagnostic(part.pos, message, "error" if certain else "warning", None, related)
            )

    def _remove(self, layer: Layer, part: s.Part, draft: _Draft) -> None:
        if draft.removal and _below(draft.removal.layer, layer) and not self._rivals(draft):
            self._gone(layer, part, draft.removal)
        draft.removal = _Edit(layer, part.pos, None)
        self._drop_inner(layer, part)

    def _drop_inner(self, layer: Layer, part: s.Part) -> None:
        """A table's rows, and a phase's steps, go with it."""
        if part.kind in ("table", "setup", "turn"):
            for draft in self.drafts.values():
                if draft.part.home == part.name and (draft.part.kind == "row") == (part.kind == "table"):
                    draft.removal = _Edit(layer, part.pos, None)

    def _replace(self, layer: Layer, part: s.Part, draft: _Draft) -> None:
        if draft.removal and _below(draft.removal.layer, layer):
            draft.removal = None
        self._drop_inner(layer, part)
        values = dict.fromkeys([*draft.claims, *draft.builds]) | usual.aspects(part)
        if part.anchor is None:
            values.pop(("anchor", ""), None)
        for aspect, value in values.items():
            self._claim(draft, aspect, _Edit(layer, part.pos, value), rival_origin=part.action == "add")
        draft.part = evolve(draft.part, pos=part.pos, home=part.home or draft.part.home)
        draft.rulings = [edit for edit in draft.rulings if not _below(edit.layer, layer)]
        draft.rulings += [_Edit(layer, part.pos, text) for text in part.rulings or ()]
        self.originals.pop((part.kind, part.name.key), None)

    def _change_every(self, layer: Layer, part: s.Part) -> None:
        if part.name.key != "card" and ("kind", part.name.key) not in self.drafts:
            raise self._unknown(evolve(part, kind="kind", action="change"))
        for draft in self.drafts.values():
            is_card = draft.part.kind == "card" and not draft.removal
            if is_card and (
                part.name.key == "card" or part.name in [k.part.name for k in self._kinds(draft)]
            ):
                self._change(layer, part, draft)

    def _kinds(self, draft: _Draft) -> list[_Draft]:
        found = [draft]
        for each in found:
            for name in each.value(("parents", "")) or ():
                kind = self.drafts.get(("kind", name.key))
                if kind and not any(kind is seen for seen in found):
                    found.append(kind)
        return found[1:]

    def _change(self, layer: Layer, part: s.Part, draft: _Draft) -> None:
        key, values = (draft.part.kind, draft.part.name.key), usual.aspects(part)
        if ("value", "") in values and (first := draft.value(("value", ""))):
            self.originals.setdefault(key, first)
        for aspect, value in values.items():
            pos = value.pos if isinstance(value, s.Entry | s.Need | s.Way) else part.pos
            if part.action != "every":
                self._only_once(layer, part, aspect, pos)
            if usual.builds(aspect, value):
                draft.builds.setdefault(aspect, []).append(_Edit(layer, pos, value))
                continue
            if part.action == "change" and self._is_idle(layer, draft, aspect, value):
                self._warn(pos, f"this changes nothing: {part.label} already says the same")
            if aspect[0] in ("body", "ways", "clauses") and (old := self._earlier(draft, aspect)):
                # To settle a clash, a file repeats one of two blocks, so it drops nothing by mistake.
                self.overwrites += [Overwrite(part, old, value)] * (len(draft.claims.get(aspect, ())) < 2)
            self._claim(draft, aspect, _Edit(layer, pos, value, sweeping=part.action == "every"))
            if aspect[0] in _EFFECTS and part.kind != "setting":
                draft.rulings = [edit for edit in draft.rulings if not _below(edit.layer, layer)]
        if part.rulings:
            kept = [edit for edit in draft.rulings if edit.layer is layer or not _below(edit.layer, layer)]
            draft.rulings = kept + [_Edit(layer, part.pos, text) for text in part.rulings]
        if part.ways and part.action == "change" and not _gives_text(layer, part):
            message = f"this changes what {part.label} does, but not its `text`"
            advice = 'Give it a new `text`, or add to the old one: `text "{usual} Then …"`.'
            if not all(usual.builds(("ways", ""), way) for way in part.ways):
                advice += "\nThe new lines replace the old ones, unless `as usual` is among them."
            self.problems.append(Diagnostic(part.pos, message, "warning", advice=advice))

    def _only_once(self, layer: Layer, part: s.Part, aspect: usual.Aspect, pos: Pos) -> None:
        first = self._first_set.setdefault((layer.number, (part.kind, part.name.key), aspect), pos)
        if first is not pos:
            what = f"`{aspect[1]}` of {part.label}" if aspect[1] else part.label
            message, related = f"{what} is set twice in this file", ((first, "it is first set here"),)
            raise RulesError([Diagnostic(pos, message, related=related)])

    def _is_idle(self, layer: Layer, draft: _Draft, aspect: usual.Aspect, value: Any) -> bool:
        claims = draft.claims.get(aspect, [])
        if (
            aspect[0] == "parameters"
            or len(claims) > 1
            or (claims and not self._knows(layer, claims[0].layer))
        ):
            return False
        return bool((earlier := self._earlier(draft, aspect)) and earlier == value)

    def _earlier(self, draft: _Draft, aspect: usual.Aspect) -> Any:
        """What a part says so far, or takes from its kinds."""
        return next(filter(None, (each.value(aspect) for each in (draft, *self._kinds(draft)))), None)

    @staticmethod
    def _claim(draft: _Draft, aspect: usual.Aspect, edit: _Edit, rival_origin: bool = False) -> None:
        def stands(other: _Edit) -> bool:
            return not _below(other.layer, edit.layer) and (rival_origin or other.layer is not draft.origin)

        draft.claims[aspect] = [*filter(stands, draft.claims.get(aspect, ())), edit]
        draft.builds[aspect] = list(filter(stands, draft.builds.get(aspect, ())))

    def override(self, name: s.Name, value: s.Expr) -> None:
        key = ("setting", name.key)
        draft = self.drafts.get(key)
        if draft is None or draft.removal:
            known = [each.part.name.text for (kind, _), each in self.drafts.items() if kind == "setting"]
            raise misuse(f"these rules have no setting called `{name}`", nearest(name.text, known))
        earlier = draft.value(("value", ""))
        self.originals.setdefault(key, earlier)
        draft.claims["value", ""] = [
            _Edit(draft.origin, value.pos, usual.build_on(("value", ""), earlier, value))
        ]
        draft.builds.pop(("value", ""), None)

    @staticmethod
    def _rivals(draft: _Draft) -> tuple[_Edit, _Edit] | None:
        # Texts are compared last, so that a clash is blamed on them only if nothing else differs.
        for aspect in sorted(draft.claims, key=lambda aspect: "text" in aspect):
            claims = draft.claims[aspect]
            for claim in claims:
                if draft.removal is None:
                    if claim.value != claims[-1].value:
                        return claim, claims[-1]
                elif not (
                    claim.sweeping or claim.layer is draft.origin or _below(claim.layer, draft.removal.layer)
                ):
                    return claim, draft.removal
        return None

    def finish(self, draft: _Draft) -> s.Part:
        if rivals := self._rivals(draft):
            first, second = rivals
            texts = (*draft.claims.get(("text", ""), ()), *draft.claims.get(("entries", "text"), ()))
            in_text = any(edit is second for edit in texts)
            places = (first.layer, first.pos), (second.layer, second.pos)
            self.problems.append(stacks.clash(self.layers, draft.part, *places, in_text))
        values = {aspect: draft.value(aspect) for aspect in {**draft.claims, **draft.builds}}
        rulings = tuple(edit.value for edit in draft.rulings) or None
        action = "remove" if draft.removal else draft.part.action
        return evolve(draft.part, action=action, rulings=rulings, **usual.attributes(values))


def _built_in(part: s.Part) -> RulesError | None:
    """A variant tries to change what no rules file declares."""
    name = part.name
    if name.key in vocabulary.EVENTS and part.kind == "event":
        advice = f"Write a rule with `before {name}:`, `instead of {name}:` or `after {name}:`."
    elif name.key in {*vocabulary.FUNCTIONS, *vocabulary.STATE} - {"players"} and part.kind in (
        "define",
        "setting",
        "counter",
        "hint",
    ):
        advice = "Change the cards or moves that use it, or rule some choices out with `forbid CARD when …`."
    elif name.key in ("title", "copies", "text") and part.kind == "trait":
        advice = f"Write `change every card:`, and under it a line for `{name}`."
    else:
        return None
    message = f"`{name}` is built into the language, so a rules file cannot {part.action} it"
    return RulesError([Diagnostic(name.pos, message, advice=advice)])


def _other_kind(part: s.Part, other: s.Part) -> RulesError:
    """A variant names a part that exists, but as something else."""
    if other.kind == "players":
        return error(part.name.pos, "the number of players has a line of its own, as in `players 2 to 6`")
    advice = f"If you mean that one, write `{part.action} {other.label}`."
    if (part.action, other.kind) == ("change", "kind"):
        advice = f"To change all the cards of that kind, write `change every {other.name}:`."
    elif (part.action, other.kind) == ("change", "setting"):
        advice = f"Write `set {other.name} = …`."
    elif (part.kind, other.kind) == ("setting", "card"):
        advice = f"Write `change {other.label}:`, and under it a line such as `copies 3`."
    elif (part.kind, other.kind) == ("setting", "counter"):
        advice = f"A counter changes in play: write `{other.name} = …` in a block, with no `set`."
    message = f"there is no {part.label} to {part.action}, but there is {article(other.label)}"
    return RulesError([Diagnostic(part.name.pos, message, advice=advice)])


def merge(layers: Sequence[Layer], settings: Mapping[s.Name, s.Expr], problems: list[Diagnostic]) -> Merged:
    heading = stacks.heading(layers)
    merger = _Merger(layers, problems)
    for layer in layers:
        for part in layer.file.parts:
            try:
                merger.apply(layer, part)
            except RulesError as failure:
                problems += failure.problems
    for name, value in settings.items():
        merger.override(name, value)
    parts = place_by_anchors([merger.finish(draft) for draft in merger.drafts.values()], problems)
    return Merged(
        tuple(layers),
        heading,
        tuple(part for part in parts if part.action != "remove" or part.kind in _REMEMBERED),
        {name: draft.removal.pos for (_, name), draft in merger.drafts.items() if draft.removal},
        merger.originals,
        settings,
        tuple(merger.overwrites),
    )
