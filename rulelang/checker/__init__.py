"""Resolves every name and types every expression of the merged rules."""
