"""Loaded rules, ready to deal games."""

from __future__ import annotations

import operator
import pickle
import re
import zlib
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from attrs import evolve

from interpreter.chance import whole_seed
from interpreter.engine.emitter.writer import Options
from interpreter.engine.imagine import Imagination
from interpreter.engine.machine import Machine
from interpreter.engine.state import new_state
from interpreter.errors import Fault
from interpreter.game import given as giving
from interpreter.game.game import Game
from interpreter.game.roster import Roster
from interpreter.translation import ENGLISH, Language
from interpreter.version import code_digest
from rulelang import loader
from rulelang.checker.scenarios import seat_names, wrong_table_size
from rulelang.diagnostics import Diagnostic, misuse
from rulelang.files.lookup import Origin
from rulelang.ir import model as m
from rulelang.ir.lowered import Site
from rulelang.parsing.tokens import PLAYER_NAME
from rulelang.source import fold, tidy

_MOST_ROSTERS = 16
_PLAIN = Options()


class Rules:
    def __init__(
        self, loaded: loader.Loaded, options: Options = _PLAIN, language: Language = ENGLISH
    ) -> None:
        self.loaded, self.options = loaded, options
        self.language = language if language is ENGLISH else evolve(language, texts=loaded.context.texts)
        self._rosters: dict[tuple[str, ...], Roster] = {}

    @property
    def ruleset(self) -> m.Ruleset:
        return self.loaded.ruleset

    @property
    def title(self) -> str:
        return self.ruleset.title

    @property
    def player_counts(self) -> range:
        return range(self.ruleset.players[0], self.ruleset.players[1] + 1)

    @property
    def warnings(self) -> Sequence[Diagnostic]:
        return self.loaded.warnings

    @cached_property
    def machine(self) -> Machine:
        """The engine, for this package alone. Tools use `start`, `sites` and `reached`."""
        return Machine(self.ruleset, self.options)

    @cached_property
    def imagination(self) -> Imagination:
        return Imagination(self.machine)

    def with_settings(self, settings: loader.Settings) -> Rules:
        return Rules(self.loaded.with_settings(settings), self.options, self.language)

    def with_options(self, **options: bool) -> Rules:
        """The same rules with `trace`, `cover` or `windows`, or without `caches`. Play stays the same."""
        return Rules(self.loaded, evolve(self.options, **options), self.language)

    def with_language(self, language: str | Language) -> Rules:
        """The same rules, told in a language: a code such as `fr`, or a `.po` file. Play stays the same."""
        if isinstance(language, str):
            from interpreter.translation import files

            language = files.load(language, self.loaded)
        rules = Rules(self.loaded, self.options, language)
        rules.machine = self.machine
        return rules

    @cached_property
    def in_english(self) -> Rules:
        return self if self.language is ENGLISH else self.with_language(ENGLISH)

    def roster(self, players: int | Sequence[str]) -> Roster:
        if isinstance(players, str):
            raise misuse('give the players as a number, or as a list of names such as ["Ann", "Bob"]')
        names = None if hasattr(players, "__index__") else tuple(players)
        count = operator.index(players) if names is None else len(names)  # type: ignore[arg-type]
        if problem := wrong_table_size(self.ruleset, count):
            raise misuse(problem)
        names = names or seat_names(count)
        if names not in self._rosters:
            _check_names(names)
            if len(self._rosters) >= _MOST_ROSTERS:
                self._rosters.clear()
            self._rosters[names] = Roster(self.machine, names, self.language)
        return self._rosters[names]

    def new_game(
        self,
        players: int | Sequence[str] | None = None,
        seed: int = 0,
        given: Mapping[str, Any] | giving.Position | None = None,
        *,
        swap: tuple[int, int] | None = None,
    ) -> Game:
        """Deal a game. A number of players seats P1, P2 and so on; the default is the fewest allowed.

        `swap` has the numbers of two cards of one pile, which change places before the set-up.
        """
        roster = self.roster(self.player_counts[0] if players is None else players)
        machine = roster.machine
        state = new_state(machine.program, roster.books, whole_seed(seed))
        if swap:
            home, other = state.where[swap[0]], {swap[0]: swap[1], swap[1]: swap[0]}
            state.zones[home] = tuple(other.get(card, card) for card in state.zones[home])
        position = giving.from_names(roster.names, given) if isinstance(given, Mapping) else given
        if not isinstance(position, giving.Position | None):
            raise misuse('`given` maps the names of zones to cards, as in {"Ann.hand": [...]}')
        try:
            if given and position:
                giving.start(machine, state, position)
            else:
                machine.run(state)
        except Fault as cause:
            raise roster.failure(state, cause) from None
        return Game(self, roster, state)

    def start(self, scenario: m.Scenario) -> Game:
        """The position from which a checked scenario's moves are made."""
        position = giving.from_scenes(self.machine, scenario.givens) if scenario.givens else None
        return self.new_game(scenario.players, scenario.seed, position)

    @property
    def sites(self) -> dict[int, Site]:
        """With the option `cover`: each rule and branch that play could reach, by its number."""
        program = self.machine.program
        return {number: program.sites[number] for number in program.coverable}

    @property
    def reached(self) -> set[int]:
        """The `sites` that any game of these rules has reached. Play adds to it, and a tool may clear it."""
        return self.machine.compiled.reached

    @cached_property
    def _packed(self) -> bytes:
        return zlib.compress(pickle.dumps((loader.pack(self.loaded), self.options)))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (self._packed, code_digest())

    def __repr__(self) -> str:
        return f"<Rules of {self.title}>"


@lru_cache(maxsize=8)
def _unpack(packed: bytes, version: str = "") -> Rules:
    """A pickle holds the text of the rules, and a process compiles each text once."""
    if version != code_digest():
        raise misuse(
            "this was pickled by another version of rulelang, and a pickle is only for passing between"
            " processes of one version. To keep a game, save it, as `rulelang play` and `run --save` do"
        )
    sources, options = pickle.loads(zlib.decompress(packed))
    rules = Rules(loader.unpack(sources), options)
    rules._packed = packed
    return rules


def _check_names(names: tuple[str, ...]) -> None:
    for number, name in enumerate(names):
        if not isinstance(name, str) or not re.fullmatch(PLAYER_NAME, tidy(name)):
            raise misuse(
                f"a player's name is one word that starts with a letter, and `{name}` is not."
                " Hyphens and apostrophes may join its parts, as in Mary-Ann"
            )
        if fold(name) in map(fold, names[:number]):
            raise misuse(f"two players are called `{name}`")


def load(*rules: Origin, settings: loader.Settings | None = None) -> Rules:
    """Load shipped rulesets and files, stacked left to right. RulesError lists every problem."""
    return Rules(loader.load(rules, settings))
