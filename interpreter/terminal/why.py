"""`why` and `why not`: the rules behind what happened, as far as a player may know them.

A trace knows every secret. Only its events and lines are used here, which everyone sees, never its values.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import frozen

from interpreter.errors import IllegalMove
from interpreter.game import Game, Happening
from interpreter.game.refusals import for_player
from interpreter.looks import looks
from interpreter.play.record import Record
from interpreter.terminal.typed import MoveReader
from interpreter.translation import Language
from rulelang import syntax as s
from rulelang.diagnostics import nearest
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


def _described(game: Game, part: Label, pos: Pos) -> str:
    """A part of the rules with its line and its text, to end a sentence."""
    kind, name, known, language = part.kind, part.name, looks(game.rules), game.rules.language
    text = known.faces[name].text if kind == "card" and name in known.faces else known.text(kind, name)
    return f"{language.part(part)} ({pos.brief})" + (f"{language.tr(':')} {text}" if text else ".")


def ending(record: Record) -> list[Remark]:
    """The rule that ended the game."""
    found: list[Remark] = []
    for step in _steps(record, None):
        each = step.happening
        if each.part and each.pos and (step.event == "win" or each.step == "drawn"):
            found = [
                (f"It was ended by {_described(record.game, each.part, each.pos)}", ""),
                _quoted(each.pos),
            ]
    return found


def why(record: Record, player: str, words: str = "") -> Iterator[Remark]:
    """The rule and line behind the last sentence, or the last that has these words."""
    game, language, steps = record.game, record.game.rules.language, list(_steps(record, player))
    fits = (
        at
        for at, step in reversed(list(enumerate(steps)))
        if step.happening.kind == "say" and all(word in fold(step.heard) for word in fold(words).split())
    )
    at = next(fits, None)
    if at is None:
        untold = language.tr("Nothing that you were told has `{words}` in it.", words=words)
        yield untold if words else language.tr("Nothing has happened yet."), ""
        return
    said = steps[at].happening
    assert said.part and said.pos
    yield language.tr("“{words}”", words=steps[at].heard), ""
    yield language.tr("That comes from {part}", part=_described(game, said.part, said.pos)), ""
    yield _quoted(said.pos)
    for depth, event in reversed(list(enumerate(said.stack))):
        causes = (step.happening for step in reversed(steps[:at]) if step.event == event)
        cause = next((each for each in causes if each.kind == "trace" and len(each.stack) == depth), None)
        if cause and cause.part and cause.pos:
            part = _described(game, cause.part, cause.pos)
            yield (
                language.tr("The {event} was set going by {part}", event=language.part(event), part=part),
                "",
            )
            yield _quoted(cause.pos)


def why_not(record: Record, player: str, words: Sequence[str]) -> Iterator[Remark]:
    """Why a rule did not apply, or why a move or a card is not offered."""
    game, language, reader = record.game, record.game.rules.language, MoveReader(record.game)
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
        unknown = language.tr("There is no rule, move or card called `{name}`", name=" ".join(words))
        start = (
            unknown + (language.did_you_mean(nearest(wanted, known)) or ".")
            if words
            else language.tr("Say what.")
        )
        names = [language.part(name) for name in known] or [language.tr("none")]
        yield f"{start} {language.tr('The rules with names are: {names}.', names=', '.join(names))}", ""


def _verdict(game: Game, player: str, text: str) -> tuple[str, IllegalMove | None]:
    """Whether a move is legal, in words, and any refusal."""
    language = game.rules.language
    try:
        return language.tr("You can: `{move}` is legal now.", move=game.resolve(player, text)), None
    except IllegalMove as refused:
        reason = for_player(refused)
        if refused.reason == "ambiguous":
            return language.tr("You can, but {reason}.", reason=reason), None
        return f"{reason}.", refused


def _card(game: Game, player: str, names: Sequence[str]) -> Iterator[Remark]:
    language, question = game.rules.language, game.question(player) or {}
    verbs = [
        move.verb
        for move in game.rules.ruleset.moves
        if (move.verb in question["verbs"] if "verbs" in question else move.answers)
        and move.choices
        and move.choices[0].source.type == m.CARDS
    ]
    verdicts = [_verdict(game, player, " ".join([verb, *names])) for verb in verbs]
    # Leave out the moves that do not take this card at all.
    apt = [
        verdict for verdict, refused in verdicts if not refused or refused.apt or refused.cause != "choice"
    ]
    seen = {card for cards in game.view(player)["zones"].values() for card in cards}
    if verdicts and not apt and names[0] in looks(game.rules).faces.keys() - seen:
        title = looks(game.rules).faces[names[0]].title
        apt = [language.tr("You hold no {card}, and none lies face up.", card=title)]
    if not verdicts:
        apt = [language.tr("You are not being asked for a card.")]
    for verdict in apt or [verdict for verdict, _ in verdicts]:
        yield verdict, ""


def _rule(record: Record, player: str, rule: s.Part) -> Iterator[Remark]:
    game, steps = record.game, list(_steps(record, player))
    yield _described(game, rule.label, rule.pos), ""
    ruleset, language = game.rules.ruleset, game.rules.language
    hooks = {ruleset.procedures[hook.procedure].pos: hook for hook in ruleset.hooks}
    for clause in rule.clauses or ():
        yield _quoted(clause.pos)
        if clause.pos in hooks:
            yield _clause(game, player, clause, hooks[clause.pos], steps), ""
        else:
            yield (
                language.tr(
                    "This changes which moves are offered. `why not {move}` tests that now.",
                    move=clause.target,
                ),
                "",
            )


def _when(step: _Traced, language: Language) -> str:
    return language.tr("in turn {number}", number=step.turn) if step.turn else language.tr("in the set-up")


def _clause(game: Game, player: str, clause: s.Clause, hook: m.Hook, steps: Sequence[_Traced]) -> str:
    ruleset, language = game.rules.ruleset, game.rules.language
    events = [] if hook.event is None else [ruleset.events[e].name for e in ruleset.events[hook.event].family]
    start = max((at for at, step in enumerate(steps) if step.event in events), default=None)
    going = [each["event"] for each in game.view(player)["stack"]]
    if events and start is None:
        if under_way := set(events) & set(going):
            return language.tr(
                "It has not been reached: this {event} began before the scenario, and goes on.",
                event=language.part(under_way.pop()),
            )
        return language.tr(
            "It waits for the event {event}, and there has been none yet.", event=language.part(events[0])
        )
    cause = None if start is None else steps[start]
    if _reads_secrets(game, _conditions(ruleset, hook), cause):
        return language.tr(
            "Whether this applies depends on cards that are not face up, so the table does not say."
        )
    since = [step for step in steps[start:] if step.happening.kind == "trace"]
    applied = [s for s in since if s.happening.pos == clause.pos and s.happening.step == "applies"]
    if cause is None:
        last = language.tr("It has not applied yet.")
        if applied:
            last = language.tr("It last applied {when}.", when=_when(applied[-1], language))
        return f"{language.tr('Its condition is tested before every question.')} {last}"
    event = language.tr(
        "the last {event}, {when}", event=language.part(str(cause.event)), when=_when(cause, language)
    )
    if applied:
        return language.tr("It did apply, to {event}.", event=event)
    for step in since:
        each = step.happening
        here = each.pos and each.part == ruleset.procedures[hook.procedure].label and clause.when
        if here and each.pos and each.step == "skipped" and _within(each.pos, clause):
            return language.tr(
                "It did not apply to {event}: `{test}` did not hold.", event=event, test=each.pos.text
            )
    if hook.stage != "before":
        if any((step.happening.step, step.happening.event) == ("cancel", cause.event) for step in since):
            return language.tr("It was never reached: {event}, was cancelled.", event=event)
        if cause.event in going:
            return language.tr("It has not been reached: {event}, is still going on.", event=event)
    if clause.when:
        return language.tr("It did not apply to {event}: its condition did not hold.", event=event)
    return language.tr("It did not apply to {event}: it ended before this stage.", event=event)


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
