"""Judges the evidence of a review, in plain sentences."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from attrs import evolve, frozen

from interpreter.studies import exports, figures, usage
from interpreter.studies.effects import Effect
from interpreter.studies.figures import FEEL_MEASURES, Change, Figure, Summary
from interpreter.studies.intervals import FEWEST_GAMES, RISK
from interpreter.studies.review import soundness
from interpreter.studies.review.evidence import Evidence
from interpreter.studies.review.remarks import FLAGS, NOTE, UNDECIDED, Remark
from interpreter.studies.review.strength import Strength, move_strengths, strengths
from interpreter.studies.sheets import Cell, Sheet, cell, effect_cell, label, signed_cell, uncapitalised
from interpreter.studies.tally import Metric
from rulelang.diagnostics import Diagnostic, listing, plural
from rulelang.shell import command_line

_CHANGE_RISK = 0.02  # With the 2.5% of `strength`, at most 4.5% of reviews claim anything that is not so.
# A real change is flagged from these sizes. Nearly every new card makes some small one.
_NOTABLE_LENGTH, _NOTABLE_SHARE = 0.05, 0.04
_VAGUE_LENGTH, _VAGUE_SHARE = 0.10, 0.05  # An interval that reaches beyond these leaves the question open.
_UNFAIR = 0.3  # Between the best seat's wins and the worst's, in a game that builds on no other.
_ENOUGH_TO_LEARN = 1000  # Games.
_MOST_REMARKS_ALIKE = 4


def _text(found: Cell) -> str:
    return f"{found.text.lstrip('*')} {found.aside}".strip()


def _points(effect: Effect) -> str:
    found = effect_cell(effect)
    return f"{found.text.lstrip('*')} points {found.aside}"


def _moved(change: Change) -> str:
    unit = "" if change.key.is_mean else " points"
    by = signed_cell(change.key, change.estimate)
    before, after = cell(change.before, False).text, cell(change.after, False).text
    return f"from {before} to {after}, a change of {by.text}{unit} {by.aside}".strip()


def _reach(change: Change) -> float:
    """The largest change, in either direction, that its interval allows."""
    return max(map(abs, change.estimate.bounds)) if change.estimate else float("inf")


def _value(figure: Figure | None) -> float:
    return figure.estimate.value if figure and figure.estimate else 0.0


def _failures(evidence: Evidence) -> Iterator[Remark]:
    for study in evidence.studies:
        for failure in study.tally.failures:
            arm, problem = study.plan.arms[failure.arm], failure.problems[0]
            if failure.kind == "bot":  # A fault of ours, and none of the rules.
                yield Remark(UNDECIDED, "bots", f"A game between bots fails: {problem.message}.")
            elif arm.rules is evidence.arms[-1].rules:
                yield soundness.broken("A game between bots fails", problem)
            else:
                yield Remark(UNDECIDED, "base", f"A game of {arm.label} itself fails: {problem.message}.")
        if study.trouble:
            yield Remark(UNDECIDED, "workers", f"The games were cut short, as {study.trouble}.")
    if evidence.failed:
        message = f"The figures leave out {plural(evidence.failed, 'game')} that failed, which may bias them."
        yield Remark(UNDECIDED, "failed", message)


def _strength(found: Strength, titles: dict[str, str], times: str) -> Remark:
    is_move, rival = found.effect.basis == "permitted", found.strongest
    title = f"The move `{found.name}`" if is_move else titles[found.name]
    cause = "Being the only one who may make it" if is_move else "Starting with it"
    worth = f"{cause} changes the chance to win by {_points(found.effect)}"
    if rival and (rival.effect.chance_above() < RISK or found.verdict != "undecided"):
        so_far = " so far" * (found.verdict == "undecided")
        name = f"{titles[rival.name]}, the strongest old card{so_far}"
        name = "itself" if rival.name == found.name and not is_move else name
        worth += f", against {_points(rival.effect)} for {name}{', in the base game' * rival.in_base}"
    if found.verdict == "too_strong":
        return Remark("too_strong", found.name, f"{title} is too strong. {worth}.{times}")
    if found.verdict == "cleared":
        return Remark(NOTE, found.name, f"{title} is not too strong as the bots play it. {worth}.{times}")
    ahead = rival is None or found.effect.value > rival.effect.value
    doubt = (
        "may be too strong: the games could not decide" if ahead else "could not be ruled out as too strong"
    )
    return Remark(UNDECIDED, found.name, f"{title} {doubt}. {worth}.{times}")


def _cards(evidence: Evidence) -> Iterator[Remark]:
    """What the variant adds or changes, and any old card that it has made too strong."""
    base, variant = evidence.sides
    titles = base.titles | variant.titles
    judged = {each.name: each for each in strengths(base, variant, evidence.novelties)}
    moves = {each.name: each for each in move_strengths(base, variant, evidence.novelties, evidence.moves)}
    for use in usage.usages(evidence.novelties, variant):
        name = use.novelty.name
        found = (moves if use.novelty.kind == "move" else judged).pop(name, None)
        verb = "made" if use.novelty.kind == "move" else "used" if use.times.key.verb else "played"
        times = f" It is {verb} {_text(cell(use.times))} times a game." * bool(use.times.sums.x)
        if found and found.verdict == "cleared" and evidence.failed:
            found = evolve(found, verdict="undecided")  # The failed games may be those in which it paid off.
        if found and found.verdict == "too_strong" and use.unused:
            yield _strength(found, titles, f" It is hardly ever {verb}, so that comes of having it.")
        elif use.unused:
            why = "It may never be worth it or never be allowed, or the bots may have missed its point."
            yield Remark("never_used", name, f"{use.warning} {why}")
        elif found:
            yield _strength(found, titles, times)
        elif use.novelty.kind == "move":
            kind = UNDECIDED if use.novelty.added else NOTE
            yield Remark(kind, name, f"The move `{name}` is in use, but its worth is not measured.{times}")
        elif use.effect:
            message = (
                f"No shuffle deals {use.subject}, so its worth is not measured. Those who use it or "
                f"end with it win more often by {_points(use.effect)}, which may be cause or consequence."
            )
            yield Remark(UNDECIDED, name, message)
        else:
            yield Remark(UNDECIDED, name, f"The games did not show what {use.subject} is worth.{times}")
    yield from (_strength(each, titles, "") for each in judged.values() if each.verdict == "too_strong")


def _length(change: Change) -> Remark:
    before, after = _value(change.before), _value(change.after)
    word, turns = "longer" if after > before else "shorter", f"its turns go {_moved(change)}"
    if change.verdict == "real" and abs(after - before) >= _NOTABLE_LENGTH * before:
        return Remark(word, "turns", f"The game is {word}: {turns}.")
    if change.verdict == "real":
        return Remark(NOTE, "turns", f"The game is slightly {word}: {turns}.")
    if _reach(change) > _VAGUE_LENGTH * before:
        return Remark(UNDECIDED, "turns", f"The games could not decide if the length changes: {turns}.")
    return Remark(NOTE, "turns", f"The game is about as long: {turns}.")


def _fairness(seats: Sequence[Change]) -> Remark:
    """By the spread between the best seat's wins and the worst's."""
    before, after = [_value(each.before) for each in seats], [_value(each.after) for each in seats]
    wider = (max(after) - min(after)) - (max(before) - min(before))
    real = [each for each in seats if each.verdict == "real"]
    shown = max(real or seats, key=lambda each: _value(each.after))
    wins = f"the wins of seat {shown.key.subject} go {_moved(shown)}"
    if real and wider >= _NOTABLE_SHARE:
        return Remark("less_fair", "seats", f"The game is less fair: {wins}.")
    if real:
        how = "fairer" if wider <= -_NOTABLE_SHARE else "about as fair"
        return Remark(NOTE, "seats", f"The game is {how}, though the seats' chances change: {wins}.")
    if max(map(_reach, seats)) > _VAGUE_SHARE:
        return Remark(UNDECIDED, "seats", f"The games could not decide if it is less fair: {wins}.")
    return Remark(NOTE, "seats", f"The game is about as fair: {wins}.")


def _game_changes(changes: Sequence[Change]) -> Iterator[Remark]:
    by_key = {each.key: each for each in changes}
    if len(seats := [each for each in changes if each.key.measure == "seat"]) > 1:
        yield _fairness(seats)
    yield _length(by_key[Metric("turns")])
    drawn = by_key[Metric("drawn")]
    if drawn.verdict == "real" and _value(drawn.after) - _value(drawn.before) >= _NOTABLE_SHARE:
        yield Remark("more_draws", "drawn", f"More games have no winner: they go {_moved(drawn)}.")
    for each in changes:
        if each.key.measure in (*FEEL_MEASURES, "own") and each.verdict == "real":
            yield Remark(
                NOTE, each.key.subject or each.key.measure, f"{label(each.key, {})}: {_moved(each)}."
            )
        elif each.key.measure == "own" and each.after:
            yield Remark(NOTE, each.key.subject, f"{label(each.key, {})}: {_text(cell(each.after))}.")


def _game_alone(side: Summary) -> Iterator[Remark]:
    """For rules that build on nothing."""
    played = [usage.times_played(side, card.name) for card in side.cards if not card.verb]
    titles, games = side.titles, side.tally.games
    for name in (each.key.subject for each in played if not each.sums.x):
        message = f"The bots never played {titles[name]} in {plural(games, 'game')}."
        yield Remark("never_used" if games >= _ENOUGH_TO_LEARN else UNDECIDED, name, message)
    sure = [
        (name, each)
        for name, each in side.effects.items()
        if each.basis == "dealt" and each.chance_above() < 0.01
    ]
    sure.sort(key=lambda pair: -pair[1].estimate.bounds[0])
    if best := [f"{titles[name]} by {_points(each)}" for name, each in sure[:3]]:
        yield Remark(
            NOTE, "cards", f"The starting cards that most surely raise the chance to win: {listing(best)}."
        )
    else:
        yield Remark(
            UNDECIDED, "cards", "The games did not show that any starting card raises the chance to win."
        )
    seats = [f"seat {each.key.subject} wins {_text(cell(each))}" for each in side.of("seat")]
    drawn, turns = (_text(cell(side.figures[Metric(each)])) for each in ("drawn", "turns"))
    wins, said = (
        [*map(_value, side.of("seat"))],
        f"Of the games, {listing([*seats, f'nobody wins {drawn}'])}.",
    )
    if side.edges() and max(wins) - min(wins) >= _UNFAIR:
        yield Remark("unfair", "seats", f"The seats have far from equal chances. {said}")
    else:
        yield Remark(NOTE, "seats", said)
    yield Remark(NOTE, "turns", f"A game takes {turns} turns.")
    feel = [
        f"{uncapitalised(label(each.key, {}))} {_text(cell(each))}" for each in side.of(*FEEL_MEASURES, "own")
    ]
    yield Remark(NOTE, "feel", f"How it feels: {'; '.join(feel)}.")


def _skill(evidence: Evidence) -> list[Figure]:
    """In each arm, the wins of one of the review's bots among players who move at random."""
    study = evidence.skill
    if not (study and study.tally.arms[0].games):
        return []
    return [figures.measure(tally, Metric("bot", study.plan.bots[0])) for tally in study.tally.arms]


def _bots(evidence: Evidence) -> Iterator[Remark]:
    if evidence.work.skill >= FEWEST_GAMES and (skill := [_text(cell(each)) for each in _skill(evidence)]):
        before = f", and {skill[0]} in the base game" * (len(skill) > 1)
        yield Remark(NOTE, "skill", f"Against random play, a bot wins {skill[-1]}{before}.")
    if evidence.work.learned < _ENOUGH_TO_LEARN:
        games = evidence.work.learned
        learnt = f"had only {plural(games, 'game')} to learn from" if games else "had no time to learn"
        message = f"The bots {learnt}, so they may misjudge a card. More `--seconds` give them more."
        yield Remark(UNDECIDED, "learning", message)


def _condensed(remarks: Sequence[Remark]) -> list[str]:
    """For one screen: of a long run of one kind of flag, the first few."""
    lines = []
    for kind in dict.fromkeys(each.kind for each in remarks):
        alike = [each for each in remarks if each.kind == kind]
        kept = _MOST_REMARKS_ALIKE if kind in FLAGS and len(alike) > _MOST_REMARKS_ALIKE + 1 else len(alike)
        lines += [each.message for each in alike[:kept]]
        lines += [f"Likewise {usage.shortened([each.subject for each in alike[kept:]])}."] * (
            kept < len(alike)
        )
    return lines


def unloadable(problems: Sequence[Diagnostic]) -> dict[str, Any]:
    """In the place of `Review.as_data`, for rules that do not load."""
    flags = [soundness.broken("The rules do not load", each).as_data() for each in problems]
    return {"flags": flags, "undecided": [], "notes": [], "cards": {}, "games": 0}


@frozen(slots=False)
class Review:
    """`remarks` is the whole verdict, and `flags` the part that calls for action."""

    evidence: Evidence

    @cached_property
    def changes(self) -> list[Change]:
        """From the base to the variant. A game has none."""
        study, sides = self.evidence.compared, self.evidence.sides
        return figures.changes(study, sides[0], sides[1], _CHANGE_RISK) if study and len(sides) > 1 else []

    @cached_property
    def remarks(self) -> list[Remark]:
        """The worst first. One cause of breakage is told once."""
        evidence, sides = self.evidence, self.evidence.sides
        found = [*evidence.soundness, *_failures(evidence)]
        if not sides:
            found.append(Remark(UNDECIDED, "games", "No games were finished, so only the checks were made."))
        else:
            found += (
                [*_cards(evidence), *_game_changes(self.changes)] if self.changes else _game_alone(sides[0])
            )
            found += _bots(evidence)
        if evidence.stopped:
            found.insert(0, Remark(UNDECIDED, "stopped", "The review was stopped before its end."))
        unique: dict[object, Remark] = {}
        for each in found:
            unique.setdefault(each.subject if each.kind == "broken" and each.subject else each, each)
        order, novel = (*FLAGS, UNDECIDED, NOTE), {each.name for each in evidence.novelties}
        return sorted(unique.values(), key=lambda each: (order.index(each.kind), each.subject not in novel))

    @property
    def flags(self) -> list[Remark]:
        return [each for each in self.remarks if each.kind in FLAGS]

    @property
    def broken(self) -> bool:
        return any(each.kind == "broken" for each in self.remarks)

    def _of_kind(self, kind: str) -> list[Remark]:
        return [each for each in self.remarks if each.kind == kind]

    @property
    def games(self) -> int:
        """Those that each side finished in the main study."""
        return self.evidence.sides[0].tally.games if self.evidence.sides else 0

    @property
    def title(self) -> str:
        *base, arm = self.evidence.arms
        return f"Review of {arm.label}" + "".join(f", beside {each.label}" for each in base)

    @property
    def headline(self) -> str:
        evidence = self.evidence
        games = plural(self.games, "game") + " of each" * (len(evidence.arms) > 1)
        study = evidence.planted
        planted = study.tally.arms[0].games * len(study.plan.planted) if study else 0
        games += f", and {planted:,} with a chosen starting card" * bool(planted)
        table = plural(evidence.arms[0].players, "player")
        return f"{games}; {table}; seed {evidence.seed}. In brackets are 95% intervals."

    def command(self, words: Sequence[str]) -> str | None:
        """The one that gives the same figures, if they came from whole stages. `words` name the rules."""
        evidence = self.evidence
        table = ["--players", str(evidence.arms[0].players), "--seed", str(evidence.seed)]
        line = command_line(["rulelang", "review", *words, *table, "--work", str(evidence.work)])
        return None if evidence.stopped else line

    def sheets(self) -> list[Sheet]:
        undecided = self._of_kind(UNDECIDED)
        groups = {
            "The rules are broken" if self.broken else "Look at this": self.flags,
            "Not decided": undecided,
            "Also" if self.flags or undecided else "No problem was found": self._of_kind(NOTE),
        }
        return [Sheet(title, points=_condensed(remarks)) for title, remarks in groups.items() if remarks]

    def _card_data(self) -> dict[str, Any]:
        side = self.evidence.sides[-1]
        return {
            card.name: {
                "title": card.title,
                "played": exports.figure_json(usage.times_played(side, card.name)),
                "effect": exports.effect_json(side.effects.get(card.name)),
            }
            for card in side.arm.rules.ruleset.cards
            if card.present
        }

    def as_data(self, words: Sequence[str] = ()) -> dict[str, Any]:
        """Plain data for JSON. `words` name the rules in its `command`."""
        evidence, study, sides = self.evidence, self.evidence.compared, self.evidence.sides
        arms = [exports.arm_json(study, side) for side in sides if study]
        skill = [exports.figure_json(each) for each in _skill(evidence)]
        return {
            "flags": [each.as_data() for each in self.flags],
            "undecided": [each.as_data() for each in self._of_kind(UNDECIDED)],
            "notes": [each.as_data() for each in self._of_kind(NOTE)],
            "cards": self._card_data() if sides else {},
            "moves": {verb: exports.effect_json(effect) for verb, effect in evidence.moves.items()},
            "novelties": [each.as_data() for each in usage.usages(evidence.novelties, sides[-1])]
            if sides
            else [],
            "base": arms[0] if len(arms) > 1 else None,
            "variant": arms[-1] if arms else None,
            "changes": [exports.change_json(each) for each in self.changes],
            "skill": {"base": skill[0] if len(skill) > 1 else None, "variant": skill[-1]} if skill else None,
            "games": self.games,
            "players": evidence.arms[0].players,
            "seed": evidence.seed,
            "engine": evidence.engine,
            "work": evidence.work._asdict(),
            "stopped": evidence.stopped,
            "command": self.command(words or evidence.arms[-1].words),
        }
