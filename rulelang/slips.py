"""Recognises the slips that people bring from other notations, in a line that does not parse."""

from __future__ import annotations

from rulelang.diagnostics import RulesError, error
from rulelang.tokens import Token


def slip(tokens: list[Token], at: int) -> RulesError | None:
    """What to say if the parser stopped at this token of a block because of a common slip."""
    start = next((n + 1 for n in range(at - 1, -1, -1) if not tokens[n].text), 0)
    line = tokens[start : next(n for n in range(at, len(tokens)) if not tokens[n].text) + 1]
    token, keys, place = tokens[at], [each.key for each in line], at - start
    heading = {each.key for each in tokens[:2]}
    if any(keys[n : n + 2] in (["/", "/"], ["/", "*"]) for n in {max(place - 1, 0), place}):
        return error(token.pos, "a comment starts with `#`")
    if keys[place - 1 : place + 1] == ["=", "="]:
        return error(token.pos, "write `is`, or a single `=`")
    if len(line) < 3 or line[0].type == "SIGN":
        return None
    first, second = line[0].text, line[1].text
    if at == 0 and keys[1] == "=":
        return error(token.pos, f"to change a setting, start the line with `set`: `set {first} = …`")
    if keys[0] == "set" and place == 2:
        return error(token.pos, f"a setting is changed with `=`, as in `set {second} = 3`")
    if start and place == 1 and keys[1] in (":", "=") and heading & {"card", "kind", "row", "every"}:
        return error(token.pos, f"in a card, the value follows `{first}` with no `{second}` between them")
    return None
