"""Generated rules, and the checks that every way to play them agrees."""
