"""Holds the C engine to the Python one. benchmarks/engines.py does the same at length."""

import subprocess
from collections import Counter
from pathlib import Path

from interpreter.native import Library, building, walks
from interpreter.native.library import c_files

WARNINGS = ("-Wall", "-Wextra", "-Werror")
QUICK = (*building.FLAGS, "-O0", *WARNINGS)
SANITIZERS = ("-std=c11", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", *WARNINGS)


def library_walker(rules, flags=QUICK):
    library = Library(rules.ruleset, [walks.JOB], flags=flags)
    return library.hints, lambda *walk: walks.native_walks(library, *walk)


def sanitized_walker(rules, folder):
    files, hints = c_files(rules.ruleset, [walks.JOB, Path(__file__).with_name("main.c")])
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")

    def run(*words):
        done = subprocess.run([*map(str, words)], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run(*building.compiler(), *SANITIZERS, *(name for name in files if name.endswith(".c")), "-o", "walks")

    def walk(seats, seeds, most_moves, thorough):
        lines = run(folder / "walks", seats, seeds.start, len(seeds), most_moves, int(thorough), len(hints))
        return [walks.Walk(*map(int, line.split())) for line in lines.splitlines()]

    return hints, walk


def compare(rules, walker, seeds, most_moves, thorough):
    """Gives the number of moves that agree, and how the games ended. One that C gives up is not compared."""
    (hints, walk), counts = walker, Counter()
    seats = rules.player_counts[seeds.start % len(rules.player_counts)]
    for seed, native in zip(seeds, walk(seats, seeds, most_moves, thorough), strict=True):
        counts[("ended", "cut off", "faulted", "gave up")[native.ending]] += 1
        if native.ending != walks.GAVE_UP:
            python = walks.python_walk(rules, hints, seats, seed, most_moves, thorough)
            assert native == python, (
                f"{seats} seats, seed {seed}, thorough {thorough}: {native}, not {python}"
            )
            counts["moves"] += native.moves
    return counts
