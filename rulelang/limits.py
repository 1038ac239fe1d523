"""The limits on a rules file and on play. docs/limits.md states them for users."""

LANGUAGE_VERSION = 1

FILE_BYTES = 10_000_000
LINE_CHARACTERS = 20_000
SAVE_BYTES = 500_000_000  # For a saved game, and for any line of it: merged rules and moves can outgrow both.
NESTING = 100
CARDS = 10_000
PLAYERS = 64
ARGUMENTS = 12
SYNTAX_ERRORS = 100
CHECKING_WORK = 2_000_000  # Far more than a file of the largest size holds, unless `usual` multiplies it.
LARGEST_NUMBER = 2**63 - 1
SMALLEST_NUMBER = -(2**63)

STEPS = 100_000
WORK = 200_000_000
STACK_DEPTH = 200
LIST_LENGTH = 100_000

TOO_DEEP = (
    f"this is nested more than {NESTING} levels deep, which is the limit "
    "(each bracket, operator, block, `else if` and definition used counts as a level)"
)
TOO_MANY_ERRORS = (
    f"the rest is not read: the limit is {SYNTAX_ERRORS} syntax errors a file. Is it a rules file?"
)
TOO_LARGE = f"this number does not fit in 64 bits: the limit is {LARGEST_NUMBER:,}"
