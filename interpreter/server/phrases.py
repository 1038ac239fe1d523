"""Every fixed sentence that a player sees, from the page or from the server. The rest comes from the rules.

A phrase is whole, with `{names}` for its values. A pair is for a `{count}` of one, and for any other.
"""

from __future__ import annotations

import html
import json
from collections.abc import Mapping

from interpreter.translation import ENGLISH, Language
from interpreter.translation.files import plural_examples

PHRASES: dict[str, str | tuple[str, str]] = {
    # The page without a link
    "landing": "A rulelang table",
    "to_play": "To play,",
    "how_to_play": "open the link or scan the code that the host gives you.",
    "to_host": "To host,",
    "how_to_host": "open the link that {command} printed in the terminal.",
    "needs_script": "The table needs JavaScript.",
    # The connection
    "coming": "Coming to the table…",
    "no_table": "No table here",
    "connection_lost": "The connection is lost. Trying again… The game is saved.",
    "connection_closed": "{reason} Trying again… The game is saved.",
    "offline": "The server cannot be reached just now.",
    "wrong_link": "This link is wrong, or its table has been closed. Ask the host for a new one.",
    "too_many_pages": "Too many pages are open.",
    "too_many_messages": "Too many messages.",
    "too_large": "That message is too large.",
    "save_unreadable": "The saved game of this table cannot be opened. The host's terminal says why.",
    "save_has_others": "The saved game of this table has other players now.",
    "table_cleared": "This table has been cleared.",
    "table_closed": "The host has closed this table.",
    "table_gone": "That table has been closed.",
    "server_error": "Something went wrong in the server. The host's terminal says what.",
    # Moves that are refused
    "stale": "The game has moved on since then, so nothing was done.",
    "not_picking": "You are not picking cards now.",
    "not_your_move": "That is not one of your moves.",
    "picks_clash": "Those picks do not go together.",
    "seat_has_bot": "A bot is playing this seat. The host can give it back to you.",
    "rule_broke": "A rule broke down: {problem}.",
    "rule_broke_at": "A rule broke down at {line}: {problem}.",
    "cannot_save": "The game cannot be saved on the host's computer: {problem}.",
    "not_made": "{trouble} The move was not made.",
    "only_an_answer": "It can be played only as an answer.",
    "not_this_answer": "It is no answer to this.",
    "nothing_to_choose": "There is nothing to use it on.",
    "not_now": "The rules do not allow it now.",
    # The bar and its panels
    "turn": "Turn {number}",
    "set_up": "Set-up",
    "your_turn": "Your turn",
    "your_move": "Your move",
    "story": "Story",
    "story_title": "The story so far",
    "rules": "Rules",
    "rules_title": "Rulebook",
    "chime": "Chime when it is your turn",
    "close": "Close",
    "language": "Language",
    "revealed": "Revealed together",
    "repeated": "{sentence} (×{count})",
    "dismiss": "Put this away",
    "chain": "What is going on, newest first",
    "played_by": "{player}: {card}",
    "cancelled": "cancelled",
    # Seats
    "you": "you",
    "bot": "bot",
    "bot_named": "The bot {name}",
    "learning": "still learning",
    "learning_meanwhile": "It is learning these rules, and may misjudge a new card until it has.",
    "away": "away",
    "out": "out",
    "partner": "partner",
    "team": "team {number}",
    "winner": "★ winner",
    "is_choosing": "is choosing",
    "has_the_turn": "It is this player's turn",
    "choose_player": "Choose {name}",
    "middle": "The middle of the table",
    # Cards and zones
    "hidden_card": "A hidden card",
    "cards": ("{count} card", "{count} cards"),
    "unseen_cards": ("{count} card that you cannot see.", "{count} cards that you cannot see."),
    "known_count": "{count} known",
    "known_cards": "You know that these are here:",
    "known_at": "No. {number} from the top",
    "can_be_chosen": "can be chosen",
    "attached_to": "On {card}",
    "with_cards": "with {cards}",
    "owned_zone": "{owner}: {zone}",
    "progress": "{progress} of {goal}",
    "complete": "complete",
    "copies": "{count} × {place}",
    "your_cards": "Your cards",
    "cards_on_offer": "Cards to choose from",
    "yes": "yes",
    "no": "no",
    # Questions
    "view": "View",
    "back": "Back",
    "undo": "Undo",
    "confirm": "Confirm",
    "choose_card": "Choose a card.",
    "choose_lit_card": "Choose a card that is lit.",
    "nothing_to_play": "Nothing more to play",
    "in_secret": "Your picks stay secret until everybody is done.",
    "tap_to_pick": "Tap a card to pick it, and again to put it back.",
    "chosen_so_far": "So far you have chosen {picks}.",
    "none_picked": "None picked",
    "paid_of": "{paid} of {owed}",
    "enough": "That is enough. Tap a picked card to put it back.",
    "card_text": "{card}: {text}",
    "waiting_for": "Waiting for {names}",
    "are_away": ("{names} is away.", "{names} are away."),
    "bot_stands_in": "A bot is playing your seat.",
    "you_are_out": "You are out of the game.",
    "sealed_pick": "Your sealed pick: {cards}.",
    "sealed_nothing": "Your sealed pick: no cards.",
    "picks_kept": "Your picks are kept: {cards}.",
    # Answers
    "any_answers": "Any answers?",
    "do_you_answer": "Do you answer?",
    "pass": "Pass",
    "more_time": "More time",
    "may_be_thinking": "Somebody may be thinking.",
    "hold_an_answer": "You hold an answer.",
    "pause": "Play waits a moment, whether or not anybody has one.",
    "answer_chosen": "Your answer goes in when the pause ends: {move}.",
    "waits_for_you": "The table will wait for you, for up to a minute.",
    "time_asked": "Somebody has asked for more time.",
    "waits_for_absent": (
        "{names} is away. Play goes on within {seconds} seconds.",
        "{names} are away. Play goes on within {seconds} seconds.",
    ),
    # The end
    "you_win": "You win!",
    "you_win_with": "You and {names} win!",
    "they_win": ("{names} wins!", "{names} win!"),
    "drawn": "The game is drawn.",
    "nobody_wins": "Nobody wins.",
    "result": "{name}: {result}",
}


class Phrase(str):
    """A phrase in English. It keeps its message and values, since each seat has its own language."""

    __slots__ = ("message", "values")
    message: str
    values: dict[str, object]


def phrase(key: str, **values: object) -> Phrase:
    """A value may be another phrase, or a function of the language."""
    found = PHRASES[key]
    message = found if isinstance(found, str) else found[values["count"] != 1]
    made = Phrase(_filled(message, values, ENGLISH))
    made.message, made.values = message, values
    return made


def in_language(text: str, language: Language) -> str:
    return _filled(text.message, text.values, language) if isinstance(text, Phrase) else text


def _filled(message: str, values: Mapping[str, object], language: Language) -> str:
    words = {
        name: value(language)
        if callable(value)
        else in_language(value, language)
        if isinstance(value, str)
        else value
        for name, value in values.items()
    }
    return language.tr(message, **words)


def _forms(english: str | tuple[str, str], language: Language) -> str | dict[str, str]:
    """A plural has a form for each of the language's categories, which `Intl.PluralRules` chooses among."""
    if isinstance(english, str):
        return language.form(english) or english
    examples = plural_examples(language.code).items()
    return {category: language.form(english[0], count) or english[count != 1] for category, count in examples}


def fill_page(template: str, language: Language) -> str:
    """index.html, which has phrases by their keys, so that it reads right before any script runs."""
    texts = {
        key: html.escape(language.form(each) or each)
        for key, each in PHRASES.items()
        if isinstance(each, str)
    }
    texts["how_to_host"] = texts["how_to_host"].replace("{command}", "<code>rulelang serve</code>")
    return template.format(lang=language.code, **texts)


def as_script(language: Language, offered: Mapping[str, str]) -> str:
    """The module that the page imports. `offered` has the name of each language, by its code."""
    exports = {
        "LANGUAGE": language.code,
        "LANGUAGES": offered,
        "PHRASES": {key: _forms(english, language) for key, english in PHRASES.items()},
    }
    return "".join(f"export const {name} = {json.dumps(value)};\n" for name, value in exports.items())
