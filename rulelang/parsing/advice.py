"""Recognises the slips that people bring from English and other notations, in a line that does not parse.

Each is a pattern over the line's shape: its tokens with a space between them, `§` before the one at which
the parser stopped, and each text as one word in quotes. A pattern with no `§` fits wherever it stopped.
"""

from __future__ import annotations

import re

from rulelang.diagnostics import RulesError, did_you_mean, error
from rulelang.parsing.tokens import Token

# Where the line is (in any block, at the top of one, or inside one of that sort), its pattern, the message.
# After ` → ` comes what should stand in place of the pattern's first group, which editors offer as a fix.
Slips = tuple[tuple[str, str, str], ...]

_NAMED = r"(?:(?:change|replace|remove) )?(?:card|kind|row|rule|step|setting|counter)"
_BROKEN_NAME = r"(\w+ § (?:- )?\w+(?: (?:- )?\w+)*?)"

_LINE = r"(?:^|: )"  # The start of a statement, which may follow a colon.
_CHOOSE = r"\bask .* to choose"
_CHOICE = "`ask PLAYER to choose NAME from LIST`"

# Near misses of attacks, choices, endings and teams.
_CONSTRUCTS: Slips = (
    (
        "any",
        r": § (against|if|for|while|repeat)\b.* :",
        "`{0}` opens a block, so it starts a new, indented line",
    ),
    (
        "any",
        r": (against|if|for|while|repeat) § .* :",
        "`{0}` opens a block, so it starts a new, indented line",
    ),
    (
        "card",
        r"^play against (\w+)",
        "write `play with {0} from opponents(me):`, and `against {0}:` under it",
    ),
    ("top", r"^against (?!is\b)(\w+)$", "write `against is {0}`"),
    ("inside", r"^against (?:each|every|all) \w+ :", "write `against each victim in opponents(me):`"),
    (
        "inside",
        r"^against (?:every |all |any )?(?!each )(\w+) (?:in|from|of)\b",
        "write `against each {0} in LIST:`",
    ),
    ("inside", r"^against each (\w+) (?:from|of|among)\b", "write `against each {0} in LIST:`"),
    ("card", r"^against .* § :", "`against` goes in the card's `play:` or `answer` block"),
    ("inside", r"^against (\w+) § [^:]*$", "write `against {0}:`, and under it what happens to them"),
    ("any", rf"{_CHOOSE} (\d+) (?:\w+ )?from\b", "name what is chosen: `choose {0} as NAME from LIST`"),
    ("any", rf"{_CHOOSE} (?:(?:a|an|one|any) \w+ )?from\b", f"name what is chosen, in one word: {_CHOICE}"),
    ("any", rf"{_CHOOSE} ([^\W\d]\w*)(?: (?:in|among|of)\b|$)", "say from what: `choose {0} from LIST`"),
    (
        "any",
        rf"{_CHOOSE} .* from .* if able\b",
        "leave out `if able`: with nothing to choose, the block ends",
    ),
    ("any", rf"{_CHOOSE} .* from (\w+) § , (\w+)", "a list goes in square brackets: `from [{0}, {1}]`"),
    (
        "any",
        r"\bin secret to choose \w+ from\b",
        "players cannot choose together: ask each in turn, with `for`",
    ),
    (
        "any",
        r"\bask .* to (\w+) \w+ § from\b",
        f"`{{0}}` is read as a move: to pick from a list, write {_CHOICE}",
    ),
    ("inside", rf"(?:{_LINE}|= )(?:\w+ )?(?:choose|pick|select)s? (?:\w+ )*from\b", f"write {_CHOICE}"),
    ("inside", rf"{_LINE}(?:end|finish|stop) (?:(?:my|of|this|your) )?turn$", "write `end the turn`"),
    ("inside", rf"{_LINE}(?:the|my) turn (?:ends|is over)$", "write `end the turn`"),
    (
        "inside",
        rf"{_LINE}(?:end (?:the )?game|the game (?:ends|is won))$",
        "write `PLAYER wins`, `the game is drawn`, `the game is lost` or `the game is over`",
    ),
    ("inside", rf"{_LINE}(\w+) (?:is eliminated|is out of the game|loses|goes out)$", "write `{0} is out`"),
    ("inside", rf"{_LINE}eliminate (\w+)$", "write `{0} is out`"),
    ("inside", rf"{_LINE}put (\w+) out$", "write `{0} is out`"),
    (
        "inside",
        rf"{_LINE}start (?:over|again with)\b",
        "write `start again`, or `start again keeping COUNTER`",
    ),
    ("inside", rf'{_LINE}(?:show|shows|told) as "', "write `shown as`"),
    ("any", r"\b(highest|lowest|ranked) (\w+) in (?!.* by )", "say by what: `{0} {1} in LIST by VALUE`"),
    (
        "inside",
        rf"{_LINE}(?:openly say|say openly)\b",
        "`openly` goes around a value: `{{openly(card.value)}}`",
    ),
    ("top", r"^teams .*§", "give the number of teams in digits, as in `teams 2`"),
    ("top", r"^result .*§ (?:of\b|\) =)", "write `result(p: player) = …`"),
    (
        "top",
        r"^(?:change )?step (\w+) .*§.* skipped\b",
        "write `step {0} is never skipped`, before any `after`",
    ),
    ("top", r"^move .*§ (?:answers|answering|of) (\w+)", "write `in answer to {0}`"),
    (
        "top",
        r"^(?:counter|zone) .* is § (?:secret|hidden|private)\b",
        "write `is seen by its owner` or `is face down`",
    ),
    ("top", r"^counter .* = .* is (?:seen|face)\b", "who sees a counter comes before its `=`"),
)

CERTAIN: Slips = (
    *_CONSTRUCTS,
    ("top", r"^(extends|uses) .*§", 'commas go between files, and a name with spaces in quotes: `{0} "A B"`'),
    ("any", r"/ § [/*]|§ / [/*]", "a comment starts with `#`"),
    ("any", r"(= § =)", "there is no `==`: `is` and a single `=` both compare → ="),
    ("any", r"\b\d+ § , \d{3}\b", "write a number with digits alone, with no comma"),
    ("any", r"\. §$", "a line does not end with a full stop"),
    ("any", r"§ then\b", "write a colon (`:`) after the condition, with no `then`"),
    ("any", r"\bfor (each|every) § (\w+) in\b", "write `for {1} in`, with no `{0}`"),
    ("any", r"\bis (an?) § (\w+)", "write `is {1}`, with no `{0}`"),
    ("any", r"\bmy § (\w+)", "write `me.{0}`"),
    ("any", r"\bput .* § (?:into|onto|on|to)\b", "cards are put `in` a zone, or `under` it"),
    ("any", r"= § ([<>])", "write `{0}=`"),
    ("any", r"\b(?:greater|more|less|fewer) § than\b", "numbers are compared with `<`, `<=`, `>` and `>=`"),
    ("any", r"\bany (\w+) § in\b", "write `some {0} in`"),
    ("any", r"\bthe § (?!game\b)(\w+)", "write `{0}`, with no `the`"),
    ("any", r"\bwins § the game\b", "write just `wins`"),
    ("any", r"^(?:if|when|whenever) (?!some |every ).* § (?:contains|has) (\w+) :", "write `{0} in ZONE`"),
    ("any", r"[<>]=? (?:(?!and |or )\S+ )+§ [<>]", "compare two things at a time: write `A < B and B < C`"),
    ("any", r"\bshuffle (\S+) § into (\S+)$", "write two lines: `put {0} in {1}`, then `shuffle {1}`"),
    ("any", r"\bask .* to \w+ (\d+) §", "to ask for several, write `{0} times`"),
    ("inside", r"^each § \w+ in .* wins$", "put the winners in brackets: `(each …) wins`"),
    ("inside", r"^[^:]* § , .* wins$", "several winners are a list: `[A, B] wins`"),
    ("any", r"^set (\w+) § ([-+*])=", "write `set {0} = usual {1} …`"),
    ("top", r"§ for each player\b", "write `of each player`"),
    ("top", r"^(?:change )?§ (\w+) =", "to change a setting, start the line with `set`: `set {0} = …`"),
    ("top", r"^§ (delete|drop|erase)\b", "`{0}` is not a word of the language → remove"),
    ("top", r"^§ (alter|edit|modify|update)\b", "`{0}` is not a word of the language → change"),
    ("top", r"^§ (add|create|new) (\w+)", "a new part needs no `{0}`: start the line with `{1}`"),
    ("top", r'^§ (?:name|title) "', 'a variant gets its title from the line `variant "TITLE"`'),
    (
        "top",
        r"^§ (after|before|forbid|instead|waive|whenever)\b",
        "`{0}` belongs in a rule: write `rule NAME:` above it, and indent it",
    ),
    ("top", r"^set (\w+) § \. (\w+)", "write `change card {0}:`, and under it `{1}` with its new value"),
    ("any", rf"^set {_BROKEN_NAME} =", "a name is one word → {0}"),
    ("any", r"^set (\w+) §", "a setting is changed with `=`, as in `set {0} = 3`"),
    ("top", rf'^{_NAMED} § ("\w+")', "a name is one word, with no quotes → {0}"),
    ("top", r"^remove (\w+) §$", "say what to remove and then its name, as in `remove card NAME`"),
    ("top", r"^remove \w+ \w+ § (?:,|and\b)", "write one `remove` line for each part"),
    ("top", r"^players (\d+) § - (\d+)", "write `players {0} to {1}`"),
    ("top", r"^(game|variant|edition) § \w", 'the title goes in double quotes: `{0} "TITLE"`'),
    ("top", r"^always § \w", 'first say in words what must hold: `always "WORDS": CONDITION`'),
    ("card", r"^(\w+) § ([:=])", "in a card, the value follows `{0}` with no `{1}` between them"),
    ("card", r'^(title|text) [^"]*$', 'the words go in double quotes: `{0} "…"`'),
    ("card", r"^§ (\d+) (\w+)$", "the number comes last: write `{1} {0}`"),
    ("card", r"^play with (\w+) : §", "say what `{0}` is chosen from: `play with {0} from …:`"),
    ("card", r"^needs \w+ (?:§ :|§ \S+ :)", "`needs` goes under the card's `play:` or `answer`"),
    ("rule", r"^(after|before) (?:each|every) § (\w+)", "write `{0} {1}`"),
    ("rule", r"^(after|before) play § (\w+) :", "write `{0} play when card is {1}:`"),
    ("rule", r"^forbid \w+ § (?:,|and\b|or\b)", "write one `forbid` line for each"),
    ("rule", r"^(?:after|before|forbid|instead|waive) .*§ (if)\b", "`if` cannot stand here → when"),
    ("rule", r"^forbid play § (?!when\b)(\w+)", "name only the card: `forbid {0}`"),
    ("scenario", r"^expect (\w+) § (?:wins|won)\b", "write `expect winner {0}`"),
    (
        "scenario",
        r"^players .*?(\w+) § - (\w+)",
        "a player's name is one word: write `{0}-{1}`, with no spaces",
    ),
    ("scenario", r"^expect winner is § (\w+)", "write `expect winner {0}`"),
    ("scenario", r"^expect .* § (?:contains|has|holds) (\w+)", "write `expect {0} in ZONE`"),
    ("scenario", r"^(?:given|expect) .*\b(\d+) § (?:x )?([^\W\d]\w*)(?: ,|$)", "write `{0} of {1}`"),
    ("scenario", r"^\w+ § [.=]", "start the line with `given` to lay this out, or with `expect` to test it"),
    ("inside", r"^(?:elif|elsif|elseif|otherwise) §", "write `else:`, or `else if …:`"),
    ("inside", r"\brepeat (?:§ )?(\w+) (?:§ )?:", "write `repeat {0} times:`"),
    ("inside", r"^set § (\w+)", "`set` is for settings, at the margin: here, write `{0} = …`"),
)

# These yield to a keyword that is merely misspelt.
LIKELY: Slips = (
    (
        "inside",
        rf"{_LINE}(\w+) § \w+ (?:from\b|\()",
        "`{0}` is no statement: a definition takes its values in brackets, as in `{0}(…)`",
    ),
    ("rule", rf"^forbid {_BROKEN_NAME}(?: when\b|$)", "a name is one word → {0}"),
    ("inside", rf"^{_BROKEN_NAME} \|", "a name is one word → {0}"),
    ("top", rf'^{_NAMED} {_BROKEN_NAME}(?: [:="]| is\b|$)', "a name is one word → {0}"),
    (
        "top",
        r"^(change|replace) § (?:\w+ )?(\w+)",
        "say what `{1}` is, as in `{0} card {1}` or `{0} row {1}`",
    ),
    ("scenario", r"^(\w+) § \w", "a move is written with a colon after its player: `{0}: VERB …`"),
    (
        "scenario",
        r"^(?:given .* =|players)(?: .*)? \w+ § \w",
        "a name is one word, and commas go between names",
    ),
)


def _shape(token: Token) -> str:
    if token.type == "QUOTED":
        return '"{}"'.format("_".join(re.findall(r"\w+", token.text.lower())))
    return token.key if token.key in ("-", "|") else token.text[:40]


def slip(slips: Slips, tokens: list[Token], at: int) -> RulesError | None:
    """What to say if the parser stopped at this token of a block because of one of these slips."""
    start = next((n + 1 for n in range(at - 1, -1, -1) if not tokens[n].text), 0)
    end = next(n for n in range(at, len(tokens)) if not tokens[n].text)
    if end - start > 60:  # No slip is this long, and patterns are slow on long lines.
        return None
    shape = " ".join([*map(_shape, tokens[start:at]), "§", *map(_shape, tokens[at:end])])
    shapes = {True: shape, False: " ".join(map(_shape, tokens[start:end]))}
    heading = {"card" if each.key in ("kind", "row", "every") else each.key for each in tokens[:2]}
    places = {"any", "inside", *heading} if start else {"any", "top"}
    for place, pattern, message in slips:
        if place in places and (found := re.search(pattern, shapes["§" in pattern], re.IGNORECASE)):
            message, _, fix = message.format(*map(_one_word, found.groups())).partition(" → ")
            if not fix:
                return error(tokens[at].pos, message)
            before, through = (len(shape[:upto].replace("§", "").split()) for upto in found.span(1))
            first, last = tokens[start + before].pos, tokens[start + through - 1].pos
            if first.line != last.line:
                return error(tokens[at].pos, f"{message}{did_you_mean(fix)}")
            return error(first.through(last), message, fix)
    return None


def _one_word(words: str) -> str:
    return re.sub("[ §-]+", "_", words).lower() if " " in words else words.strip('"')
