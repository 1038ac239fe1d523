"""Turns text into a syntax tree, with advice on common mistakes."""
