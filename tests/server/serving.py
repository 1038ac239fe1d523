"""A server on loopback in a thread of this process, and clients that speak to it as the page does."""

import contextlib
import json
import re
import subprocess
import sys
import threading
import time

from websockets.sync.client import connect

from interpreter.server.languages import Languages
from interpreter.server.running import Server

PATIENCE = 60  # Seconds. It is only ever used up by a test that fails.


class Running:
    def __init__(self, folder, rules=("deal",), port=0, **more):
        self.folder = folder
        self.languages = Languages()
        self.server = Server(
            rules, port=port, folder=folder, saves=folder / "saves", languages=self.languages, **more
        )
        self.port, self.host_token = self.server.site.port, self.server.room.host_token
        self.url = f"http://127.0.0.1:{self.port}"
        self._thread = threading.Thread(target=self.server.run, daemon=True)
        self._thread.start()
        self._clients = []
        self._host = None

    def client(self, token, **options):
        self._clients.append(Client(self.port, token, **options))
        return self._clients[-1]

    @property
    def host(self):
        self._host = self._host or self.client(self.host_token)
        return self._host

    def deal(self, *arguments, **fields):
        return self.host.deal(*arguments, **fields)

    def sit(self, table):
        """A client for each person, once each has been shown that all are there."""
        clients = [self.client(seat["token"]) for seat in table["seats"] if seat["token"]]
        for client in clients:
            client.until(lambda picture: all(seat["here"] or seat["bot"] for seat in picture["seats"]))
        return clients

    def match(self, table):
        return self.server.room.entries[table["key"]].table.match

    def hang_up(self):
        for client in self._clients:
            client.socket.close()
        self._clients, self._host = [], None

    def clear(self):
        self.hang_up()
        for key in list(self.server.room.entries):
            self.host.ask("close", table=key)
        for path in self.folder.glob("*.rules"):
            path.unlink()
        self.hang_up()
        for draft in self.server.room.store.drafts.all():
            self.server.room.store.drafts.delete(draft.name)

    def stop(self):
        self.hang_up()
        self.server.stop()
        self._thread.join(PATIENCE)


class Client:
    def __init__(self, port, token, lang="", **options):
        options |= {"proxy": None, "open_timeout": PATIENCE, "max_size": None, "max_queue": None}
        self.socket = contextlib.ExitStack().enter_context(
            connect(f"ws://127.0.0.1:{port}/socket", **options)
        )
        self.frames, self.story, self.picture, self._count = [], [], None, 0
        if token is not None:
            self.socket.send(json.dumps({"token": token, "lang": lang}))

    def receive(self):
        self.frames.append(frame := json.loads(self.socket.recv(PATIENCE)))
        if frame["type"] == "picture":
            self.picture = frame
            self.story += [line["text"] for line in frame["story"]]
        return frame

    def ask(self, type, **fields):
        self._count += 1
        self.socket.send(json.dumps({"type": type, "id": self._count} | fields))
        while (frame := self.receive())["type"] != "reply":
            pass
        return frame

    def deal(self, seats, text=None, **fields):
        """`seats` is such as "Ann Bob:random". With `text`, the rules are that variant, at its scenario."""
        fields = {"game": "deal", "pause": 0, "pace": 0} | fields
        fields["seats"] = [
            dict(zip(("name", "bot"), seat.split(":"), strict=False)) for seat in seats.split()
        ]
        if text:
            fields["variant"] = {"name": "my.rules", "text": text}
            fields["scenario"] = 0 if "scenario" in text else None
        table = self.ask("deal", **fields)
        assert "error" not in table, table
        return table

    def until(self, holds):
        while not (self.picture and holds(self.picture)):
            self.receive()
        return self.picture

    def offered(self, move):
        return self.until(lambda picture: move in [each["text"] for each in picture["moves"]])

    def move(self, *moves):
        """Wait until the first move is on offer, make them, and wait for the picture that follows."""
        before = self.offered(moves[0])
        while (reply := self.ask("move", ticket=before["ticket"], moves=moves)).get("stale"):
            self.until(lambda picture, old=before: picture["ticket"] != old["ticket"])
            before = self.offered(moves[0])
        assert "error" not in reply, reply
        return self.until(lambda now: (now["ticket"], now["pause"]) != (before["ticket"], before["pause"]))


class Command:
    """`rulelang serve` in a process of its own, which can be killed."""

    def __init__(self, folder, *words, prefix=()):
        command = [sys.executable, "-m", "interpreter.cli", "serve", *map(str, words), "--saves", "saves"]
        self.process = subprocess.Popen(
            [*prefix, *command], cwd=folder, stdout=subprocess.PIPE, encoding="utf-8"
        )
        self.said = ""
        while "Ctrl-C" not in self.said and (line := self.process.stdout.readline()):
            self.said += line
        self.link, self.port, self.host_token = re.search(
            r"(http://\S+:(\d+)/#host=(\S+))", self.said
        ).groups()

    def kill(self):
        self.process.kill()
        self.process.stdout.close()
        self.process.wait(PATIENCE)


def scenario(game, players, *lines, rules=""):
    """The text of a variant with one scenario. A line that starts with a zone is a `given`."""
    body = "".join(
        f"    {line if line.startswith(('set ', 'seed ')) else f'given {line}'}\n" for line in lines
    )
    return f'extends {game}\n{rules}\nscenario "test":\n    players {", ".join(players.split())}\n{body}'


def eventually(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)
