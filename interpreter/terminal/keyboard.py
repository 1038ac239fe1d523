"""Line editing and completion, for a real terminal."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

# For the text before the cursor: how many characters to replace, with what, and a note on each.
Completions = Callable[[str], Iterable[tuple[int, str, str]]]


class _Completer(Completer):
    def __init__(self, completions: Completions | None) -> None:
        self._completions = completions

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        for length, word, note in self._completions(document.text_before_cursor) if self._completions else ():
            yield Completion(word, -length, display_meta=note)


def new() -> PromptSession[str]:
    return PromptSession(complete_while_typing=False)


def read(session: PromptSession[str], prompt: str, completions: Completions | None) -> str:
    return session.prompt([("bold", prompt)], completer=_Completer(completions))
