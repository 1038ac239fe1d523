"""Makes rules files at random: sentences of the grammar, and untidy or damaged copies of good files."""

import re
from collections import defaultdict
from functools import cache

import lark

from rulelang.parsing import tables

NAMES = """goal deck hand chest value gem ruby opal keep rest victory act draw_card me this current players
    usual card player number
    count top first opponents actor turn play win nothing yes title copies text x""".split()  # noqa: SIM905
TEXTS = ['"a"', '"{goal} b"', '"{usual}!"', r'"\"{{\\"', "“c”", "« d »", '“say "e"”', '"# f"', '"{me.hand}"']
_PIECE = re.compile(r'"(?:[^\\"\n]|\\.)*"|#.*|\w+|[-+*<>!]=|\s+|.')


@cache
def _grammar():
    """Each rule's alternatives with the least depth that each needs, and each terminal's spelling."""
    grammar = lark.Lark(tables.GRAMMAR.read_text(encoding="utf-8"), parser=None, lexer="basic", start="start")
    terminals, rules, _ = grammar.grammar.compile(["start"], "*")
    depths, ways = {}, defaultdict(dict)
    for _ in range(30):
        for rule in rules:
            needs = [0 if each.is_term else depths.get(each.name) for each in rule.expansion]
            if None not in needs:
                ways[rule.origin.name][tuple(rule.expansion)] = 1 + max(needs, default=0)
                depths[rule.origin.name] = min(ways[rule.origin.name].values())
    return ways, depths, {each.name: each.pattern.value for each in terminals}


def _expand(chance, rule, spare):
    ways, depths, spelled = _grammar()
    fitting = [way for way, depth in ways[rule].items() if depth <= depths[rule] + max(spare, 0)]
    plain = [way for way in fitting if len(way) == 1]
    way = chance.choice(plain if plain and chance.random() < 0.6 and rule != "part" else fitting)
    choices = {"WORD": NAMES, "NUMBER": ["0", "1", "2", "17"], "QUOTED": TEXTS, "FILE": ["toy", '"toy"']}
    choices["PLAIN"] = ["It's mine!", "Two Words"]
    for symbol in way:
        if not symbol.is_term:
            yield from _expand(chance, symbol.name, spare - (ways[rule][way] - depths[rule]) - (len(way) > 2))
        elif symbol.name in choices:
            yield chance.choice(choices[symbol.name])
        else:
            yield spelled.get(symbol.name, symbol.name)


def sentence(chance, rule="start"):
    """Text that the grammar allows, with names from the toy game in any place."""
    text, depth = "", 0
    for word in _expand(chance, rule, chance.randrange(4, 40)):
        if word in ("_INDENT", "_DEDENT"):
            depth += 1 if word == "_INDENT" else -1
        elif word == "_NL":
            text += "\n"
        else:
            text += ("    " * depth if text[-1:] in ("", "\n") else " ") + word
    return text


def untidy(chance, text):
    """The same rules with other indentation, spacing and line ends, and with comments added."""
    unit, margin = chance.choice(["\t", " ", "  ", "      "]), chance.choice(["", "", "  "])
    lines = []
    for line in text.splitlines():
        code = line.lstrip(" ")
        lead = margin + unit * ((len(line) - len(code)) // 4)
        pieces = [_respaced(chance, piece) for piece in _PIECE.findall(code)] if code.isascii() else [code]
        lines += chance.choices(
            [[], [""], ["", "  "], ["# above"], [f"{lead}   #  under "]], [20, 1, 1, 1, 1]
        )[0]
        lines.append(lead + "".join(pieces) + chance.choices(["", "  ", " # beside"], [10, 1, 1])[0])
    return chance.choice(["\n", "\r\n", "\r"]).join(lines)


def _respaced(chance, piece):
    if piece.isspace():
        return chance.choice([" ", " ", "   ", "\u00a0", "\t"])
    return chance.choice([piece, f" {piece} "]) if piece in (":", ",", "|", "(") else piece


def damaged(chance, text):
    """`text` with a few words or signs dropped, doubled or swapped for others."""
    pieces = _PIECE.findall(text)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(pieces))
        other = chance.choice([*NAMES, *TEXTS, *pieces, *'()[]:"{}\\\n\t-', "9" * 19])
        pieces[at] = chance.choice(["", other, other, f"{pieces[at]} {other}"])
    return "".join(pieces)
