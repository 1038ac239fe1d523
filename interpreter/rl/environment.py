"""The environment: the agent to act, its action mask, and the rewards."""

from __future__ import annotations

import operator
import secrets
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]
from pettingzoo.utils.wrappers import OrderEnforcingWrapper  # type: ignore[import-untyped]

from interpreter import chance
from interpreter.errors import IllegalMove
from interpreter.game import Move, Rules, load
from interpreter.rl.features import ViewEncoder
from interpreter.rl.words import Vocabulary
from rulelang.diagnostics import listing, misuse, printable
from rulelang.files.lookup import Origin
from rulelang.loader import Settings


class Environment(AECEnv):  # type: ignore[misc]
    """An action is one word of a move. An agent keeps the step until only one legal move fits its words."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "rulelang_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False,
    }  # fmt: skip

    def __init__(
        self,
        rules: Rules,
        players: int | None = None,
        max_moves: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            modes = listing(self.metadata["render_modes"])
            raise misuse(f"there is no render mode called `{render_mode}`: the modes are {modes}")
        self.rules, self.max_moves, self.render_mode = rules, max_moves, render_mode
        seats = len(rules.new_game(players).players)
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self.game = rules.new_game(self.possible_agents)
        self._words = Vocabulary(self.game)
        self._features = ViewEncoder(self.game, self._words)
        self.vocabulary, self.features = self._words.all, self._features.names
        self.action_spaces = {agent: spaces.Discrete(len(self.vocabulary)) for agent in self.possible_agents}
        self.observation_spaces = {agent: self._observation_space() for agent in self.possible_agents}
        self._seed = secrets.randbits(63)

    def _observation_space(self) -> spaces.Dict:
        most = float(np.finfo(np.float32).max)
        return spaces.Dict(
            observation=spaces.Box(-most, most, (len(self.features),), np.float32),
            action_mask=spaces.Box(0, 1, (len(self.vocabulary),), np.int8),
        )

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a game. Without a seed, the seed follows from the last one."""
        self._seed = chance.derive(self._seed) if seed is None else operator.index(seed)
        self.game = self.rules.new_game(self.possible_agents, self._seed)
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._picked: dict[str, list[tuple[int, ...]]] = {agent: [] for agent in self.agents}
        self._moves_made = 0
        self._ask()

    def _ask(self) -> None:
        """Begin the next move, or end the episode."""
        game = self.game
        cut_short = not game.over and self.max_moves is not None and self._moves_made >= self.max_moves
        self.terminations = dict.fromkeys(self.agents, game.over)
        self.truncations = dict.fromkeys(self.agents, cut_short)
        self._fitting: dict[tuple[int, ...], Move] = {}
        self._spelled: tuple[int, ...] = ()
        if game.over or cut_short:
            self.agent_selection = self.agents[0]
            if game.over:
                self.rewards = {agent: float(game.results[agent]) for agent in self.agents}
                self._accumulate_rewards()
        else:
            self.agent_selection = agent = game.to_act[0]
            self._fitting = {self._words.spelling(move, agent): move for move in game.legal_moves(agent)}
            self._fill_in()
        if self.render_mode == "human":
            self.render()

    def _next_words(self) -> set[int]:
        return {spelling[len(self._spelled)] for spelling in self._fitting}

    def _fill_in(self) -> None:
        while len(self._fitting) > 1 and len(words := self._next_words()) == 1:
            self._spelled += tuple(words)

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        word, at = self._checked(action), len(self._spelled)
        fitting = {spelling: move for spelling, move in self._fitting.items() if spelling[at] == word}
        if len(fitting) > 1:
            self._fitting, self._spelled = fitting, (*self._spelled, word)
            self._fill_in()
            return
        [(spelling, move)] = fitting.items()
        asked, pending = self.game.question(agent) or {}, self.game.pending
        self.game.apply(agent, move)
        if pending and (pending.sealed or pending.picks is not None) and move.verb in asked["verbs"]:
            self._picked[agent].append(spelling)
        self._moves_made += 1
        self._ask()

    def _checked(self, action: Any) -> int:
        allowed = self._next_words()
        try:
            if (word := operator.index(action)) in allowed:
                return word
        except TypeError:
            pass
        choices = listing((f"{word} ({self.vocabulary[word]})" for word in sorted(allowed)), "or")
        raise IllegalMove(f"{self.agent_selection} cannot take action {action}: the mask allows {choices}")

    def action_for(self, move: str) -> int:
        """The selected agent's next action towards a legal move, such as one that a bot chose."""
        agent = self.agent_selection
        spelling = self._words.spelling(self.game.resolve(agent, move), agent)
        if spelling not in self._fitting:
            raise IllegalMove(f"`{move}` does not fit the words that {agent} has already said")
        return spelling[len(self._spelled)]

    def observe(self, agent: str) -> dict[str, Any]:
        view, selected = self.game.view(agent), agent == self.agent_selection
        mask = np.zeros(len(self.vocabulary), np.int8)
        if selected:
            mask[list(self._next_words())] = 1
        picked = self._picked[agent][len(self._picked[agent]) - len(view["picks"]) :]
        vector = self._features.vector(view, sum(picked, ()), self._spelled if selected else ())
        return {"observation": vector, "action_mask": mask}

    def render(self) -> str | None:
        """What a spectator saw of the last move."""
        text = "\n".join(printable(each.text) for each in self.game.story if each.kind != "window")
        if self.render_mode == "human" and text:
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""


def env(
    *rules: Origin | Rules,
    players: int | None = None,
    settings: Settings | None = None,
    max_moves: int | None = None,
    render_mode: str | None = None,
) -> AECEnv:
    """An environment for rules named as in `load`, or for loaded ones."""
    origins = [each for each in rules if not isinstance(each, Rules)]
    if len(rules) == 1 and isinstance(rules[0], Rules):
        loaded = rules[0].with_settings(settings) if settings else rules[0]
    elif len(origins) == len(rules):
        loaded = load(*origins, settings=settings)
    else:
        raise misuse("loaded rules cannot be stacked: give names and paths")
    return OrderEnforcingWrapper(Environment(loaded, players, max_moves, render_mode))
