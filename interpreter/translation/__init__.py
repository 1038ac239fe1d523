"""The players' language. Only `files` imports Babel, so English costs nothing. See docs/translating.md."""

from interpreter.translation.language import ENGLISH, Language, capitalised

__all__ = ["ENGLISH", "Language", "capitalised"]
