"""What the server will take. docs/serving.md states these for users."""

import sys

TABLES = 64
CONNECTIONS = 400 if sys.platform == "win32" else 1000  # There, `select` takes at most 512 sockets.
CONNECTIONS_PER_TOKEN = 8
SECONDS_TO_SHOW_TOKEN = 10

SEAT_MESSAGE_BYTES = 16_000
HOST_MESSAGE_BYTES = 500_000
MESSAGES_PER_SECOND = 20
MESSAGE_BURST = 100

NAME_CHARACTERS = 20
PICKS = 200
FILES_LISTED = 200
FUZZ_SECONDS = 60

LONGEST_PAUSE = 30
MORE_TIME = 60
AWAY_TIME = 20
WORKERS = 8
