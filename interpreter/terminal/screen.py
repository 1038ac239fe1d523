"""The keyboard and the screen. All that is shown passes through here, and stays text."""

from __future__ import annotations

import io
import os
import shutil
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from rulelang.diagnostics import printable
from rulelang.source import tidy

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession

    from interpreter.terminal.keyboard import Completions

WIDEST, _NARROWEST, _HANGING = 80, 30, 6


class Screen:
    def __init__(self) -> None:
        self.live = bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())
        self.colour = self.live and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self._console = Console(force_terminal=self.colour, markup=False, emoji=False, highlight=False)
        self._keyboards: dict[str, PromptSession[str]] = {}
        self._busy, self._blank = 0, False
        if isinstance(sys.stdin, io.TextIOWrapper) and not self.live:
            sys.stdin.reconfigure(encoding="utf-8", errors="replace")

    @property
    def width(self) -> int:
        columns = shutil.get_terminal_size().columns if self.live else WIDEST
        return max(_NARROWEST, min(WIDEST, columns))

    def _beside(self, lead: Text | str) -> Text:
        """The prefix for a paragraph's first line. One that is too wide is shown on a line of its own."""
        lead = _safe(lead)
        if lead.cell_len <= self.width * 3 // 5:
            return lead
        if lead.plain.strip():
            self.show(lead)
        return Text(" " * _HANGING)

    def show(self, text: Text | str = "", style: str = "", lead: Text | str = "") -> None:
        """Show a paragraph after `lead`, with its later lines indented as far."""
        lead, body = self._beside(lead), _safe(text)
        body.stylize_before(style)
        for line in body.wrap(self._console, self.width - lead.cell_len):
            self._line(lead + line)
            lead = Text(" " * lead.cell_len)

    def flow(self, items: Iterable[Text], lead: Text | str = "", gap: str = " ") -> None:
        """Show items in lines that break only between them."""
        lead, line = self._beside(lead), Text()
        margin = Text(" " * lead.cell_len)
        for item in map(_safe, items):
            if line and lead.cell_len + line.cell_len + len(gap) * 2 + item.cell_len > self.width + 1:
                self.show(line + gap.rstrip(), lead=lead)
                lead, line = margin, Text()
            line += Text(gap * bool(line)) + item
        if line or lead.plain.strip():
            self.show(line, lead=lead)

    def heading(self, title: str) -> None:
        bar = "─" if self.colour else "-"
        line = Text.assemble((f"{bar * 2} ", "dim"), (title, "bold"), " ")
        self.show()
        self.show(line + Text(bar * (self.width - line.cell_len), "dim"))

    def refuse(self, message: str) -> None:
        self.show(message[:1].upper() + message[1:] + "." * (message[-1:] not in ".?!"), "yellow")

    def _line(self, line: Text) -> None:
        if self._blank and not line:
            return
        self._blank = not line
        if self._busy:
            print(" " * self._busy, end="\r")
            self._busy = 0
        if self.colour:
            self._console.print(line, soft_wrap=True)
        else:
            print(line.plain.rstrip())

    def busy(self, message: str) -> None:
        """A note that the next line replaces."""
        if self.live and not self._busy:
            print(message, end="\r", flush=True)
            self._busy = len(message)

    def clear(self) -> None:
        """Take away what the last person saw, as far as the terminal allows."""
        if self.colour:
            self._console.clear()
            if not self._console.legacy_windows:
                print("\x1b[3J", end="", flush=True)  # Clears the scrollback.
        else:
            print("\n" * (shutil.get_terminal_size().lines * 2 if self.live else 0))

    def read(self, prompt: str, person: str = "", completions: Completions | None = None) -> str:
        """One line. Each person has a history of their own. Raises EOFError at the end of input."""
        prompt, self._blank = printable(prompt), False
        if self.colour:
            from interpreter.terminal import keyboard

            if person not in self._keyboards:
                self._keyboards[person] = keyboard.new()
            return tidy(keyboard.read(self._keyboards[person], prompt, completions)).strip()
        try:
            if sys.stdin is None:
                raise EOFError
            line = input(prompt)
        except (EOFError, KeyboardInterrupt):
            print()
            raise
        if not self.live:  # Nothing else echoes it.
            print(printable(line[: WIDEST * 2]))
        return tidy(line).strip()


def _safe(text: Text | str) -> Text:
    if isinstance(text, str):
        return Text(printable(text.expandtabs(4)))
    safe = Text() + text  # Its own style becomes a span, which does not spread to what is added.
    safe.plain = printable(text.plain).replace("\t", " ")
    return safe
