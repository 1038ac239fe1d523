"""Analyses of the lowered form, and the passes that complete it."""
