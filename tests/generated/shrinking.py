"""Makes a rules text shorter while it goes on showing the same fault."""

import re

_SIMPLE = ("0", "yes", "no", "current", "red", "pile", "top(pile)", "[1]", "players")


def _indent(line):
    return len(line) - len(line.lstrip())


def _block_edits(lines, at):
    """The lines without this one and its block, and with the block in its place."""
    end = next((n for n in range(at + 1, len(lines)) if _indent(lines[n]) <= _indent(lines[at])), len(lines))
    yield lines[:at] + lines[end:]
    if end > at + 1 and _indent(lines[at]):
        yield lines[:at] + [line[4:] for line in lines[at + 1 : end]] + lines[end:]
    if _indent(lines[at]) and len(lines[at]) > 30:
        yield [*lines[:at], " " * _indent(lines[at]) + 'say "x"', *lines[end:]]


def _bracket_edits(lines, at):
    """The lines with something simple in the place of a bracket or a call, the longest first."""
    line, starts, spans = lines[at], [], []
    for match in re.finditer(r"\w*\(|\)", line):
        if match[0] != ")":
            starts.append(match.start())
        elif starts:
            spans.append((starts.pop(), match.end()))
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        inner = [line[a:b] for a, b in spans if start < a and b < end][-2:]
        for simple in (*_SIMPLE, *inner):
            if len(simple) < end - start:
                yield [*lines[:at], line[:start] + simple + line[end:], *lines[at + 1 :]]


def shrunk(text, still_fails):
    lines = text.splitlines()
    for edits in (_block_edits, _block_edits, _bracket_edits, _block_edits, _block_edits):
        at = len(lines) - 1
        while at > 0:
            better = next((each for each in edits(lines, at) if still_fails("\n".join(each) + "\n")), None)
            at -= better is None or len(better) < len(lines)
            lines = better or lines
    return "\n".join(lines) + "\n"
