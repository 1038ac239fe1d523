"""`why` and `why not`: the rules behind what happened, as far as a player may know them.

A trace knows every secret. Only its events and lines are used here, which everyone sees, never its values.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import frozen

from interpreter.errors import IllegalMove
from interpreter.game import Game, Happening
from interpreter.looks import looks
from interpreter.play.record import Record
from interpreter.terminal.typed import MoveReader
from rulelang import syntax as s
from rulelang.diagnostics import did_you_mean, nearest
from rulelang.ir import model as m
from rulelang.source import Label, Pos, fold

Remark = tuple[str, str]  # Text and its prefix: a line number for a line of the rules, or else nothing.


@frozen
class _Traced:
    happening: Happening  # With every secret.
    turn: int
    heard: str  # The player's version of a sentence.
    cards_heard: frozenset[str]  # The cards that the player was told of in the same move.

    @property
    def event(self) -> str | None:
        """The event that begins here."""
        each = self.happening
        return each.event if each.kind == "turn" or each.step == "announce" else None


def _steps(record: Record, player: str | None) -> Iterator[_Traced]:
    turn = 0
    for game in record.replayed(trace=True):
        heard = [each for each in game.story.told_to(player) if each.kind == "say"]
        sentences, cards = iter(heard), frozenset(card for each in heard for card in each.cards)
        for each in game.story.in_full():
            turn = each.turn or turn
            yield _Traced(each, turn, next(sentences).text if each.kind == "say" else "", cards)
        turn = game.turn  # A scenario may start in any turn.


def _quoted(pos: Pos) -> Remark:
    return pos.source_line.strip(), f"  {pos.line} | "


def _source(game: Game, part: Label, pos: Pos, start: str) -> Iterator[Remark]:
    kind, name = part.kind, part.name
    known = looks(game.rules)
    text = known.faces[name].text if kind == "card" and name in known.faces else known.text(kind, name)
    yield f"{start} {part} ({pos.brief}){f': {text}' if text else '.'}", ""
    yield _quoted(pos)


def ending(record: Record) -> list[Remark]:
    """The rule that ended the game."""
    found: list[Remark] = []
    for step in _steps(record, None):
        each = step.happening
        if each.part and each.pos and (step.event == "win" or each.step == "drawn"):
            found = list(_source(record.game, each.part, each.pos, "It was ended by"))
    return found


def why(record: Record, player: str, words: str = "") -> Iterator[Remark]:
    """The rule and line behind the last sentence, or the last that has these words."""
    steps = list(_steps(record, player))
    fits = (
        at
        for at, step in reversed(list(enumerate(steps)))
        if step.happening.kind == "say" and all(word in fold(step.heard) for word in fold(words).split())
    )
    at = next(fits, None)
    if at is None:
        yield f"Nothing that you were told has `{words}` in it." if words else "Nothing has happened yet.", ""
        return
    said = steps[at].happening
    assert said.part and said.pos
    yield f"“{steps[at].heard}”", ""
    yield from _source(record.game, said.part, said.pos, "That comes from")
    for depth, event in reversed(list(enumerate(said.stack))):
        causes = (step.happening for step in reversed(steps[:at]) if step.event == event)
        cause = next((each for each in causes if each.kind == "trace" and len(each.stack) == depth), None)
        if cause and cause.part and cause.pos:
            yield from _source(record.game, cause.part, cause.pos, f"The {event} was set going by")


def why_not(record: Record, player: str, words: Sequence[str]) -> Iterator[Remark]:
    """Why a rule did not apply, or why a move or a card is not offered."""
    game, reader = record.game, MoveReader(record.game)
    wanted = fold("_".join(words[len(words) > 1 and fold(words[0]) == "rule" :]))
    rules = [part for part in game.rules.loaded.merged.parts if part.kind == "rule"]
    verb, rest = reader.verb(words)
    if rule := next((part for part in rules if part.name.key == wanted), None):
        yield from _rule(record, player, rule)
    elif verb:
        yield _verdict(game, player, " ".join([verb, *reader.names(rest)]))[0], ""
    elif words and (names := reader.names(words))[0].partition("@")[0] in looks(game.rules).faces:
        yield from _card(game, player, names)
    else:
        known = [part.name.text for part in rules]
        start = f"There is no rule, move or card called `{' '.join(words)}`" if words else "Say what"
        meant = did_you_mean(nearest(wanted, known)) if words else ""
        yield f"{start}{meant or '.'} The rules with names are: {', '.join(known) or 'none'}.", ""


def _verdict(game: Game, player: str, text: str) -> tuple[str, str]:
    """Whether a move is legal, in words, and the `cause` of any refusal."""
    try:
        return f"You can: `{game.resolve(player, text)}` is legal now.", ""
    except IllegalMove as refused:
        return f"You can, but {refused}." if refused.reason == "ambiguous" else f"{refused}.", refused.cause


def _card(game: Game, player: str, names: Sequence[str]) -> Iterator[Remark]:
    question = game.question(player) or {}
    verbs = [
        move.verb
        for move in game.rules.ruleset.moves
        if (move.verb in question["verbs"] if "verbs" in question else move.answers)
        and move.choices
        and move.choices[0].source.type == m.CARDS
    ]
    verdicts = [_verdict(game, player, " ".join([verb, *names])) for verb in verbs]
    # Leave out the moves that do not take this card at all.
    apt = [verdict for verdict, cause in verdicts if cause != "choice"]
    seen = {card for cards in game.view(player)["zones"].values() for card in cards}
    if verdicts and not apt and names[0] in looks(game.rules).faces.keys() - seen:
        apt = [f"You hold no {looks(game.rules).faces[names[0]].title}, and none lies face up."]
    for verdict in apt or [verdict for verdict, _ in verdicts] or ["You are not being asked for a card."]:
        yield verdict, ""


def _rule(record: Record, player: str, rule: s.Part) -> Iterator[Remark]:
    game, steps = record.game, list(_steps(record, player))
    text = looks(game.rules).text("rule", rule.name.text)
    yield f"{rule.label} ({rule.pos.brief}){f': {text}' if text else '.'}", ""
    ruleset = game.rules.ruleset
    hooks = {ruleset.procedures[hook.procedure].pos: hook for hook in ruleset.hooks}
    for clause in rule.clauses or ():
        yield _quoted(clause.pos)
        if clause.pos in hooks:
            yield _clause(game, player, clause, hooks[clause.pos], steps), ""
        else:
            yield f"This changes which moves are offered. `why not {clause.target}` tests that now.", ""


def _when(step: _Traced) -> str:
    return f"in turn {step.turn}" if step.turn else "in the set-up"


def _clause(game: Game, player: str, clause: s.Clause, hook: m.Hook, steps: Sequence[_Traced]) -> str:
    ruleset = game.rules.ruleset
    events = [] if hook.event is None else [ruleset.events[e].name for e in ruleset.events[hook.event].family]
    start = max((at for at, step in enumerate(steps) if step.event in events), default=None)
    going = [each["event"] for each in game.view(player)["stack"]]
    if events and start is None:
        if under_way := set(events) & set(going):
            return f"It has not been reached: this {under_way.pop()} began before the scenario, and goes on."
        return f"It waits for the event {events[0]}, and there has been none yet."
    cause = None if start is None else steps[start]
    if _reads_secrets(game, _conditions(ruleset, hook), cause):
        return "Whether this applies depends on cards that are not face up, so the table does not say."
    since = [step for step in steps[start:] if step.happening.kind == "trace"]
    applied = [s for s in since if s.happening.pos == clause.pos and s.happening.step == "applies"]
    if cause is None:
        last = f"It last applied {_when(applied[-1])}" if applied else "It has not applied yet"
        return f"Its condition is tested before every question. {last}."
    event = f"the last {cause.event}, {_when(cause)}"
    if applied:
        return f"It did apply, to {event}."
    for step in since:
        each = step.happening
        here = each.pos and each.part == ruleset.procedures[hook.procedure].label and clause.when
        if here and each.pos and each.step == "skipped" and _within(each.pos, clause):
            return f"It did not apply to {event}: `{each.pos.text}` did not hold."
    if hook.stage != "before":
        if any((step.happening.step, step.happening.event) == ("cancel", cause.event) for step in since):
            return f"It was never reached: {event}, was cancelled."
        if cause.event in going:
            return f"It has not been reached: {event}, is still going on."
    reason = "its condition did not hold" if clause.when else "it ended before this stage"
    return f"It did not apply to {event}: {reason}."


def _within(pos: Pos, clause: s.Clause) -> bool:
    lines = [node.pos.line for node in s.walk(clause.when)] if clause.when else []
    return pos.source is clause.pos.source and clause.pos.line <= pos.line <= max(lines, default=0)


def _conditions(ruleset: m.Ruleset, hook: m.Hook) -> list[m.Expr]:
    if hook.condition is not None:
        return [hook.condition]
    first = ruleset.procedures[hook.procedure].body[0]
    return [*first.args, *(first.body[0].args if first.op == "for" else ())]


def _reads_secrets(game: Game, conditions: list[m.Expr], cause: _Traced | None) -> bool:
    """Whether a condition could read a hidden card. Only the rules' text is used, so no secret leaks."""
    ruleset, pending, called = game.rules.ruleset, list(conditions), set()
    named = set(cause.happening.cards if cause else ())
    cards_told = cause is not None and bool(named) and named <= cause.cards_heard
    while pending:
        expr = pending.pop()
        if expr.op in ("count", "any") and expr.args[0].op in ("cards", "all_cards"):
            pending += expr.args[0].args  # Everyone sees how many cards a zone has.
            continue
        zone = expr.args[0] if expr.op == "cards" else expr
        if expr.op in ("cards", "all_cards"):
            if zone.op not in ("zone", "all_cards") or ruleset.zones[zone.value].sight != "up":
                return True
        elif expr.type.kind == "card" and expr.op in ("counter", "field"):
            if expr.op == "counter" or expr.type.many or not cards_told:
                return True
        elif expr.op == "call" and expr.value not in called:
            called.add(expr.value)
            pending.append(ruleset.definitions[expr.value].value)
        pending += expr.args
    return False
