"""What games have reached of the rules, and what they have not."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from attrs import Factory, define, frozen

from interpreter.game import Game, Rules, parse_move
from interpreter.scenarios import mentions
from rulelang.diagnostics import listing, plural
from rulelang.ir import model as m
from rulelang.source import Label, Pos

_KINDS = {
    "part": "never runs",
    "rule": "never applies",
    "definition": "is never used",
    "branch": "a branch is never taken",
    "refusal": "a condition never stops a move",
    "waiver": "a waiver never applies",
}


@frozen(order=True)
class CoveragePoint:
    """A rule or a branch of one. `kind` is part, rule, definition, branch, refusal or waiver."""

    file: str
    line: int
    column: int
    kind: str
    part: Label
    text: str

    @property
    def key(self) -> tuple[str, int, int, str]:
        """The same for all the cards that share the line."""
        return self.file, self.line, self.column, self.kind

    def __str__(self) -> str:
        name = self.file.replace("\\", "/").rpartition("/")[2]
        what = _KINDS.get(self.kind, "is never reached")
        if self.kind in ("branch", "refusal", "waiver"):
            return f"{name}:{self.line}: in {self.part}, {what}: {self.text}"
        return f"{name}:{self.line}: {self.part} {what}"


@define
class Coverage:
    """Watches games whose rules have the option `cover`. It is plain data, and adds up with `add`."""

    places: set[CoveragePoint] = Factory(set)
    reached: set[CoveragePoint] = Factory(set)
    cards: dict[str, bool] = Factory(dict)  # Whether each has a `play` or an `answer`.
    performed: set[str] = Factory(set)
    named: set[str] = Factory(set)  # The words of the moves that were made.
    dealt: set[str] = Factory(set)  # The cards that were seen outside the zone that they start in.
    longest_chain: tuple[str, ...] = ()  # Cards that were being played at once, the oldest first.
    won: int = 0
    drawn: int = 0

    def before_move(self, game: Game) -> Game | None:
        """What `note_move` needs of this position. A copy slows the next move, so it is seldom made."""
        return game.copy() if game.depth > len(self.longest_chain) else None

    def note_move(self, before: Game | None, move: str, after: Game) -> None:
        self.named.update(parse_move(move).names)
        plays = [(card, depth) for what, _, card, depth in after.story.plays() if what == "played"]
        self.performed.update(card for card, _ in plays)
        # Each card of a chain is an event on the stack, so a shallow one cannot be the longest.
        if before is not None and plays and plays[0][1] > len(self.longest_chain):
            stack = before.view(None)["stack"][: plays[0][1]]
            under = [event["fields"]["card"] or "a card" for event in stack if event["event"] == "play"]
            self.longest_chain = max(self.longest_chain, (*under, plays[0][0]), key=len)

    def watcher(self) -> Callable[[Game], None]:
        """For `Runner.run`: it is given one game, at its start and after each move."""
        before: Game | None = None

        def watch(game: Game) -> None:
            nonlocal before
            if before is not None:
                move = next(each.text for each in game.story.in_full() if each.kind == "move")
                self.note_move(before, move, game)
            self.note_end(game)
            before = game.copy()

        return watch

    def note_zones(self, game: Game) -> None:
        ruleset = game.rules.ruleset
        homes = {
            each.name: ruleset.zones[each.home].name for each in ruleset.cards if each.name not in self.dealt
        }
        for zone, cards in game.zones().items() if homes else ():
            self.dealt.update(card for card in cards if homes.get(card, zone) != zone)

    def note_end(self, game: Game) -> None:
        self.won += bool(game.winners)
        self.drawn += game.over and not game.winners

    def note_rules(self, rules: Rules) -> None:
        """Take in what all the games of these rules have reached so far."""
        ruleset, sites = rules.ruleset, rules.sites
        lines = {line.pos for each in ruleset.procedures for line in m.statements(each.body)}
        for number in playable_sites(rules):
            site, pos = sites[number], sites[number].pos
            in_a_value = site.kind == "branch" and pos not in lines
            text = pos.text if in_a_value else pos.source_line[pos.column - 1 :]
            point = CoveragePoint(pos.source.name, pos.line, pos.column, site.kind, site.part, text.strip())
            self.places.add(point)
            if number in rules.reached:
                self.reached.add(point)
        for card in ruleset.cards:
            if card.copies:
                self.cards[card.name] = card.play is not None or card.answer is not None

    def add(self, other: Coverage) -> None:
        self.places |= other.places
        self.reached |= other.reached
        self.cards |= other.cards
        self.performed |= other.performed
        self.named |= other.named
        self.dealt |= other.dealt
        self.longest_chain = max(self.longest_chain, other.longest_chain, key=len)
        self.won, self.drawn = self.won + other.won, self.drawn + other.drawn

    @property
    def never_reached(self) -> list[CoveragePoint]:
        """A line that several cards share counts as reached if any of them got there."""
        reached = {each.key for each in self.reached}
        missed = {each.key: each for each in sorted(self.places)}
        return [place for key, place in missed.items() if key not in reached]

    @property
    def total(self) -> int:
        return len({each.key for each in self.places})

    @property
    def never_played(self) -> list[str]:
        """A card with nothing to perform counts as played once any move names it."""
        return [
            name for name, acts in self.cards.items() if name not in (self.performed if acts else self.named)
        ]

    def as_data(self) -> dict[str, Any]:
        return {
            "rules_and_branches": self.total,
            "never_reached": [
                {
                    "file": each.file,
                    "line": each.line,
                    "kind": each.kind,
                    "part": each.part,
                    "text": each.text,
                }
                for each in self.never_reached
            ],
            "never_played": self.never_played,
            "longest_chain": list(self.longest_chain),
            "won": self.won,
            "drawn": self.drawn,
        }

    def lines(self, most: int | None = None) -> Iterator[str]:
        """The report, which names no more than `most` rules and cards."""
        missed, unplayed, ended = self.never_reached, self.never_played, self.won + self.drawn
        yield f"Reached {self.total - len(missed)} of {self.total} rules and branches" + (
            ":" if missed else "."
        )
        yield from (f"  {place}" for place in _shortened(missed, most))
        yield (
            f"Never played: {listing(_shortened(unplayed, most))}." if unplayed else "Every card was played."
        )
        if len(self.longest_chain) > 1:
            more = ", …" * (len(self.longest_chain) > 12)
            cards = ", ".join(self.longest_chain[:12])
            yield f"Longest chain: {len(self.longest_chain)} cards ({cards}{more})."
        else:
            yield "Longest chain: no card was answered."
        if ended:
            yield f"Drawn: {self.drawn:,} of {plural(ended, 'game')} that ended ({self.drawn / ended:.0%})."


def playable_sites(rules: Rules) -> list[int]:
    """The `Rules.sites`, without those that no game is meant to reach."""
    ruleset, waived = rules.ruleset, _always_waived(rules.ruleset)
    idle = _only_for_hints(ruleset) | {f"card {card.name}" for card in ruleset.cards if not card.copies}
    idle |= {part.label for part in rules.loaded.merged.parts if part.action == "remove"}
    return [
        number
        for number, site in rules.sites.items()
        if site.part not in idle and not (site.kind == "refusal" and site.pos in waived)
    ]


def _shortened(items: Sequence[object], most: int | None) -> list[str]:
    kept = items if most is None or len(items) <= most + 1 else [*items[:most], f"{len(items) - most} more"]
    return [str(item) for item in kept]


def _always_waived(rules: m.Ruleset) -> set[Pos]:
    """The conditions that can stop no move. One that several cards share may be waived for some alone."""
    conditions = [each for offer in rules.offers for each in offer.conditions]
    live = {each.pos for each in conditions if each.test.op != "waive" or each.test.args[0].op != "const"}
    return {each.pos for each in conditions} - live


def _only_for_hints(rules: m.Ruleset) -> set[str]:
    """The parts that play never reaches, because they only advise bots and front ends."""

    def used(roots: list[m.Expr]) -> set[str]:
        calls = (expr.value for expr in m.reads(rules, roots) if expr.op == "call")
        return {f"define {rules.definitions[number].name}" for number in calls}

    in_play = used([*mentions.of_play(rules), *(each.value for each in rules.invariants)])
    for_hints = used([each.value for each in rules.hints])
    return {f"hint {each.name}" for each in rules.hints} | (for_hints - in_play)
