"""Writes rules back as text."""

from rulelang.printing.document import part_texts, rules_text
from rulelang.printing.parts import part_text
from rulelang.printing.resolving import resolved_parts

__all__ = ["part_text", "part_texts", "resolved_parts", "rules_text"]
