"""Merges a stack of files into one list of parts, and finds where they clash."""
