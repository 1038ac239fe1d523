"""Many tables on one server: python benchmarks/tables.py [--tables N] [--seconds S] [--rules NAME]

It starts `rulelang serve` on loopback and seats four clients at each table. Each table makes one random
move a second, at its own moment in the second, with the pause for answers off. A move's time runs from its
sending until the last of the table's four clients has the update. Afterwards the server is killed, and every
confirmed move must be in its table's saved game.

The same clients then time the same traffic through a bare relay on the same server libraries, which passes
each message on to four sockets. The ratio says how much of the time is ours.
"""

from __future__ import annotations

import argparse
import asyncio
import contextlib
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from websockets.asyncio.client import connect

from interpreter.play.saves import open_save

PLAYERS = ("Ann", "Bob", "Cy", "Dee")
TARGET = 0.1
SETTLING = 0.8  # Updates that come within this many seconds of a move belong to it.


class Client:
    def __init__(self, socket: Any) -> None:
        self.socket, self.picture, self.updated, self.size = socket, {}, 0.0, 0
        self._replies: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def join(cls, port: int, token: str) -> Client:
        socket = await connect(f"ws://127.0.0.1:{port}/socket", proxy=None, max_size=None, open_timeout=60)
        await socket.send(json.dumps({"token": token}))
        return cls(socket)

    async def _read(self) -> None:
        async for text in self.socket:
            frame = json.loads(text)
            if frame["type"] == "reply":
                self._replies.put_nowait(frame)
            elif frame["type"] == "picture":
                self.picture, self.updated, self.size = frame, time.perf_counter(), len(text)

    async def ask(self, type: str, **fields: Any) -> dict[str, Any]:
        await self.socket.send(json.dumps({"type": type} | fields))
        return await self._replies.get()

    async def leave(self) -> None:
        self._reading.cancel()
        await self.socket.close()


async def timed(clients: list[Client], mover: Client, **fields: Any) -> tuple[float, dict[str, Any]]:
    sent = time.perf_counter()
    reply = await mover.ask("move", **fields)
    confirmed = time.perf_counter()
    await asyncio.sleep(max(sent + SETTLING - confirmed, 0.05))
    while "error" not in reply and mover.updated < sent:
        await asyncio.sleep(0.01)
    return max(confirmed, *(client.updated for client in clients)) - sent, reply


async def seconds_from(start: float, count: int) -> Any:
    for second in range(count):
        await asyncio.sleep(start + second - time.perf_counter())
        yield second


async def play(
    clients: list[Client], start: float, seconds: int, rng: random.Random
) -> tuple[list, list, int]:
    """Gives the times, the confirmed moves, and how many were refused."""
    times, made, refused = [], [], 0
    async for _ in seconds_from(start, seconds):
        views = [(client, client.picture["view"]) for client in clients]
        asked = [
            client for client, view in views if view["you"] in (view["question"] or {}).get("waiting", ())
        ]
        if not asked:
            break
        mover = rng.choice(asked)
        move = rng.choice(mover.picture["moves"])["text"]
        took, reply = await timed(clients, mover, ticket=mover.picture["ticket"], moves=[move])
        if "error" in reply:
            refused += 1
        else:
            times.append(took)
            made.append((mover.picture["view"]["you"], move))
    return times, made, refused


async def relayed(clients: list[Client], start: float, seconds: int, size: int) -> list[float]:
    return [(await timed(clients, clients[0], size=size))[0] async for _ in seconds_from(start, seconds)]


def relay() -> None:
    """The baseline server, in a process of its own."""
    import uvicorn
    from starlette.applications import Starlette
    from starlette.routing import WebSocketRoute

    from interpreter.server.site import LOOPBACK, listen

    tables: dict[str, list[Any]] = {}

    async def serve(socket: Any) -> None:
        await socket.accept()
        (table := tables.setdefault((await socket.receive_json())["token"], [])).append(socket)
        async for message in socket.iter_json():
            for each in table:
                await each.send_json({"type": "picture", "filling": "x" * message["size"]})
            await socket.send_json({"type": "reply"})

    listener, site = listen(LOOPBACK, 0)
    print(site.host_link("none"), flush=True)
    app = Starlette(routes=[WebSocketRoute("/socket", serve)])
    uvicorn.Server(uvicorn.Config(app, log_level="error", ws_per_message_deflate=False)).run([listener])


@contextlib.contextmanager
def started(*command: str, folder: str) -> Iterator[tuple[int, str]]:
    """Gives the port and the host's token, and kills the process afterwards."""
    with subprocess.Popen(
        [sys.executable, *command], stdout=subprocess.PIPE, encoding="utf-8", cwd=folder
    ) as process:
        try:
            link = next(filter(None, (re.search(r":(\d+)/#host=(\S+)", line) for line in process.stdout)))
            yield int(link[1]), link[2]
        finally:
            process.kill()


def percentile(times: list[float], percent: int) -> float:
    return statistics.quantiles(times, n=100, method="inclusive")[percent - 1]


def load() -> str:
    return f"{os.getloadavg()[0]:.1f}" if hasattr(os, "getloadavg") else "unknown"


async def measure(args: argparse.Namespace, folder: str) -> int:
    rng, load_before = random.Random(1), load()
    offsets = [rng.random() for _ in range(args.tables)]
    command = ("-m", "interpreter.cli", "serve", args.rules, "--port", "0", "--saves", folder)
    with started(*command, folder=folder) as (port, token):
        host, seats = await Client.join(port, token), [{"name": name} for name in PLAYERS]
        tables = [await host.ask("deal", game=args.rules, seats=seats, pause=0) for _ in offsets]
        seated = [[await Client.join(port, seat["token"]) for seat in table["seats"]] for table in tables]
        everyone = [client for clients in seated for client in clients]
        while not all(client.picture for client in everyone):
            await asyncio.sleep(0.1)
        start = time.perf_counter() + 1
        pairs = zip(seated, offsets, strict=True)
        games = await asyncio.gather(
            *(play(c, start + at, args.seconds, random.Random(at)) for c, at in pairs)
        )
        size = round(statistics.mean(client.size for client in everyone))
        await asyncio.gather(*(client.leave() for client in [host, *everyone]))

    with started(os.path.abspath(__file__), "--relay", folder=folder) as (port, _):
        seated = [[await Client.join(port, str(at)) for _ in PLAYERS] for at in offsets]
        start = time.perf_counter() + 1
        pairs = zip(seated, offsets, strict=True)
        runs = await asyncio.gather(*(relayed(c, start + at, min(args.seconds, 10), size) for c, at in pairs))
        await asyncio.gather(*(client.leave() for clients in seated for client in clients))

    times, bare = [took for game in games for took in game[0]], [took for run in runs for took in run]
    saved = [open_save(table["save"])[0].moves for table in tables]
    lost = sum(len(made) for (_, made, _), moves in zip(games, saved, strict=True) if made != moves)
    refused = sum(game[2] for game in games)
    print(f"{args.tables} tables of {args.rules}, {len(PLAYERS)} clients each, for {args.seconds} s")
    print(f"{len(times):,} moves, {refused} refused, {lost} lost; an update is {size:,} bytes")
    print(f"{'move to update':16}{'median':>10}{'95th':>10}{'worst':>10}")
    for label, found in (("rulelang serve", times), ("bare relay", bare)):
        figures = (statistics.median(found), percentile(found, 95), max(found))
        print(f"{label:16}" + "".join(f"{figure * 1000:7.1f} ms" for figure in figures))
    print(f"95th percentile: {percentile(times, 95) / percentile(bare, 95):.1f} times the relay's")
    print(f"{os.cpu_count()} cores; load average {load_before} before, {load()} after")
    return int(bool(lost or refused or percentile(times, 95) >= TARGET))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--tables", type=int, default=50)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--rules", default="deal", help="a shipped game that takes four players")
    parser.add_argument("--relay", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.relay:
        relay()
        return 0
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(measure(args, str(Path(folder).resolve())))


if __name__ == "__main__":
    sys.exit(main())
