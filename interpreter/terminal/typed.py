"""Reads moves as people type them, in names, in titles or cut short, and completes them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from interpreter.errors import IllegalMove
from interpreter.game import Game
from interpreter.game.moves import Argument, Move, fitting, read
from interpreter.looks import Looks, looks
from interpreter.terminal.drawing import short_titles
from rulelang.source import fold

_LONGEST_TITLE = 12  # In words.


def squashed(words: str) -> str:
    """The form in which titles are compared: no case, spaces or punctuation."""
    return re.sub(r"[\s_/.,'’&!?:-]", "", fold(words))


@lru_cache(maxsize=4)
def titles(known: Looks) -> dict[str, str]:
    """The name for each way to write a card or a row. A title that two of them share is left out."""
    pairs = {(squashed(face.title), face.name) for face in known.faces.values()}
    pairs |= {(squashed(family.title), family.name) for family in known.families.values()}
    for name, short in short_titles(known).items():
        face = known.faces[name]
        pairs |= {(squashed(form), name) for form in (short, face.corner + face.families[0].title[:1])}
    found: dict[str, str] = {}
    for title, name in pairs:
        found[title] = "" if title in found else name
    found |= {squashed(name): name for name in (*known.faces, *known.families)}
    return {title: name for title, name in found.items() if title and name}


class MoveReader:
    def __init__(self, game: Game) -> None:
        self._looks = looks(game.rules)
        self._verbs = {squashed(move.verb): move.verb for move in game.rules.ruleset.moves} | {"pass": "pass"}
        # Whatever can be typed in English means the same in every language.
        told = {squashed(game.rules.language.name("move", verb)): verb for verb in self._verbs.values()}
        self._verbs = told | self._verbs
        self._titles = titles(self._looks) | titles(looks(game.rules.in_english))
        self._names = {fold(name) for name in (*game.players, *self._looks.faces, *self._looks.families)}

    def verb(self, words: Sequence[str]) -> tuple[str | None, Sequence[str]]:
        """The verb that some words start with, and the rest of them."""
        for length in range(min(len(words), _LONGEST_TITLE), 0, -1):
            if verb := self._verbs.get(squashed(" ".join(words[:length]))):
                return verb, words[length:]
            if self.is_title(words[:length]):  # It may start with a word that is also a verb.
                break
        return None, words

    def names(self, words: Sequence[str]) -> list[str]:
        """The same words with a name in place of each title."""
        found, words = [], list(words)
        while words:
            for length in range(min(len(words), _LONGEST_TITLE), 0, -1):
                title, at, place = " ".join(words[:length]).partition("@")
                exact = all(fold(word.partition("@")[0]) in self._names for word in words[:length])
                if not exact and " " not in place and (name := self._titles.get(squashed(title))):
                    found.append(name + at + place)
                    break
            else:
                found.append(words[0])
            del words[:length]
        return found

    def fits(
        self, game: Game, player: str, verb: str | None, words: Sequence[str]
    ) -> tuple[list[Move], bool]:
        """The legal moves that could be meant, and whether that is more than a guess.

        Raises IllegalMove, saying why, if there is none.
        """
        legal, names = game.legal_moves(player), self.names(words)
        verbs = [verb] if verb else list(dict.fromkeys(move.verb for move in legal))
        if found := [move for each in verbs for move in fitting(read(" ".join([each, *names])), legal)]:
            return found, True
        if found := [move for move in legal if words and move.verb in verbs and self.mentions(words, move)]:
            return found, verb is not None and self._means(*read(names[0])[0], found[0].arguments[0])
        if found := [move for move in legal if verb and move.verb == verb and self._begins(words, move)]:
            return found, False
        if verb is None and fold(names[0].partition("@")[0]) in self._names:
            language, typed = game.rules.language, " ".join(words)
            raise IllegalMove(
                language.tr("no move takes `{words}` now: `why not {words}` says why", words=typed)
            )
        return [game.resolve(player, " ".join([verb, *names] if verb else words))], True

    def _begins(self, words: Sequence[str], move: Move) -> bool:
        """Whether the words are one card's whole title and also the start of the title of the move's card."""
        titles = (self._looks.word(each.kind, each.name) for each in move.arguments if each.kind == "card")
        typed = fold(" ".join(words)).split()
        return self.is_title(words) and any(fold(title).split()[: len(typed)] == typed for title in titles)

    def is_title(self, words: Sequence[str]) -> bool:
        return squashed(" ".join(words)) in self._titles

    def mentions(self, words: Sequence[str], move: Move) -> bool:
        """Whether each word stands for one of a move's arguments."""
        typed = read(" ".join(self.names(words)))
        return all(any(self._means(*word, argument) for argument in move.arguments) for word in typed)

    def _means(self, word: str, place: str | None, argument: Argument) -> bool:
        # Whole names must match exactly, and numbers are left to the menu, so neither counts as a prefix.
        if word in self._names or word.lstrip("-").isdigit() or place is not None:
            return argument.fits(word, place)
        title = fold(f"{argument.name} {self._looks.word(argument.kind, argument.name)}")
        return any(each.startswith(word) for each in [title, *re.split(r"[\s_/]", title)])

    def completions(
        self, text: str, moves: Sequence[Move], commands: Mapping[str, str], topics: Iterable[str]
    ) -> Iterator[tuple[int, str, str]]:
        """What can follow `text`, as `Screen.read` wants it."""
        *earlier, part = text.split(",")
        *words, begun = re.split(r"\s+", part.lstrip())
        first = text.split()[:1]
        if earlier and self.verb(words)[0] is None:
            words = [*first, *words]
        options: dict[str, str] = {}
        if not words:
            options = {move.verb: self._looks.text("move", move.verb) for move in moves}
            options |= {name: note for name, note in commands.items() if name not in options}
        elif found := _going_on(read(" ".join([words[0], *self.names(words[1:])])), moves):
            following = (move.arguments[at] for move, at in found)
            options = {str(each): self._looks.word(each.kind, each.name) for each in following}
        elif fold(words[0]) in ("help", "why"):
            options = dict.fromkeys(topics, "")
        starts = [word for word in options if fold(word).startswith(fold(begun))]
        inside = [word for word in options if words and squashed(begun) in squashed(word + options[word])]
        for word in starts or inside:
            yield len(begun), word, options[word]


def _going_on(typed: Sequence[tuple[str, str | None]], moves: Iterable[Move]) -> list[tuple[Move, int]]:
    """The moves that go on after some words, each with the position of its next argument."""
    longer = [move for move in moves if len(move.arguments) >= len(typed)]
    return [(move, len(typed) - 1) for move in fitting(list(typed), longer)]
