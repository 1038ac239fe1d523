"""The words that are built into the language, which no rules file declares."""

EVENTS = ("turn", "play", "win")
STATE = ("current", "next_player", "turn_number", "players", "answers_open")
# Added since the first release, so a file's own definition wins.
LATER_FUNCTIONS = ("partners", "openly", "headline")
FUNCTIONS = (
    "sum", "numbers", "sorted", "attached", "host", "left", "right", "opponents", "seats_from", "count",
    "first", "top", "last", "random", "min", "max", *LATER_FUNCTIONS,
)  # fmt: skip
SIGHTS = {"up": "face up", "down": "face down", "owner": "seen by its owner"}
