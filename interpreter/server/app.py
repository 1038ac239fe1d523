"""The routes: the page and its files, each table's papers, the workshop's pages, and the socket."""

from __future__ import annotations

import asyncio
import contextlib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp
from starlette.websockets import WebSocket, WebSocketDisconnect

from interpreter import rulebook
from interpreter.game import Rules
from interpreter.looks import looks
from interpreter.server import limits, phrases
from interpreter.server.connection import FINAL, TOO_MANY, Connection, Dismissed
from interpreter.server.guard import Guard
from interpreter.server.host import HostSession
from interpreter.server.languages import Languages
from interpreter.server.messages import Refused
from interpreter.server.offerings import Offerings
from interpreter.server.plans import TablePlan
from interpreter.server.room import Room
from interpreter.server.seat import SeatSession
from interpreter.server.site import Site
from interpreter.server.workers import LOADING
from interpreter.translation import ENGLISH, Language

_STATIC = Path(__file__).with_name("static")
# Not left to `mimetypes`, which on Windows can call a script plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_BY_LANGUAGE = {"vary": "accept-language"}
_PAPERS: dict[str, Callable[[Rules, TablePlan], str]] = {
    "cards.css": lambda rules, plan: rulebook.card_css(looks(rules)),
    "rulebook.css": lambda rules, plan: rulebook.page_css(rules),
    "rulebook.html": lambda rules, plan: rulebook.rulebook_html(
        rules,
        stylesheet="rulebook.css",
        changes=plan.translated_changes.get(rules.language.code, plan.changes),
    ),
}
_PAPER_POLICY = (
    "default-src 'none'; style-src 'self'; frame-ancestors 'self'; base-uri 'none'; form-action 'none'"
)
# The workshop's pages are whole in themselves, as the commands write them. No script runs in them.
_PAGE_POLICY = _PAPER_POLICY.replace("style-src 'self'", "style-src 'unsafe-inline'; img-src data:")


class _Routes:
    def __init__(self, room: Room, offerings: Offerings, site: Site, languages: Languages) -> None:
        self._languages = languages
        self._room, self._offerings, self._site = room, offerings, site
        self._files = {
            path.relative_to(_STATIC).as_posix(): path for path in _STATIC.rglob("*") if path.suffix in _TYPES
        }
        self._open: Counter[str | None] = Counter()  # Connections, for each token and in all.

    def static(self, request: Request) -> Response:
        path = self._files.get(request.path_params.get("name", "index.html"))
        if path is None:
            raise HTTPException(404)
        if path.name == "index.html":
            page = phrases.fill_page(path.read_text("utf-8"), self._language_of(request))
            return Response(page, media_type=_TYPES[".html"], headers=_BY_LANGUAGE)
        return Response(path.read_bytes(), media_type=_TYPES[path.suffix])

    def phrases(self, request: Request) -> Response:
        script = phrases.as_script(self._language_of(request), self._languages.names)
        return Response(script, media_type=_TYPES[".js"], headers=_BY_LANGUAGE)

    def _language_of(self, request: HTTPConnection) -> Language:
        picked, accepted = request.query_params.get("lang", ""), request.headers.get("accept-language", "")
        return self._languages.for_browser(picked, accepted)

    async def paper(self, request: Request) -> Response:
        """Only those who sit at a table know its key. What it opens is made from the rules alone."""
        name = request.path_params["name"]
        try:
            make, table = _PAPERS[name], await self._room.table(self._room.entry(request.path_params["key"]))
        except (KeyError, Refused):
            raise HTTPException(404) from None

        rules, _ = await table.edition(self._languages.get(request.query_params.get("lang", "")))
        key = name, rules.language.code

        def write() -> str:
            with LOADING if name == "rulebook.html" else contextlib.nullcontext():
                return make(rules, table.plan)

        if key not in table.papers:
            table.papers[key] = await self._room.workers.thread(write)
        headers = {"content-security-policy": _PAPER_POLICY}
        return Response(table.papers[key], media_type=_TYPES[Path(name).suffix], headers=headers)

    def page(self, request: Request) -> Response:
        html = self._room.pages.get(request.path_params["key"])
        if html is None:
            raise HTTPException(404)
        return Response(html, media_type="text/html", headers={"content-security-policy": _PAGE_POLICY})

    async def socket(self, socket: WebSocket) -> None:
        await socket.accept()
        connection = Connection(socket)
        connection.language = self._language_of(socket)  # Until the page says which it has.
        try:
            with self._counted(None, limits.CONNECTIONS):
                hello = await asyncio.wait_for(connection.receive(), limits.SECONDS_TO_SHOW_TOKEN)
                token = hello.get("token", str)
                is_host = self._room.is_host(token)
                connection.language = ENGLISH if is_host else self._languages.get(hello.get("lang", str, ""))
                session = await self._session(connection, token)
                with self._counted(token, limits.CONNECTIONS_PER_TOKEN):
                    await session.run()
        except Dismissed as dismissal:
            await connection.close(dismissal.code, dismissal.reason)
        except Refused as refused:
            await connection.close(FINAL, refused.message)
        except asyncio.TimeoutError:
            await connection.close(TOO_MANY, "No token came.")
        except WebSocketDisconnect:
            pass

    async def _session(self, connection: Connection, token: str) -> HostSession | SeatSession:
        if self._room.is_host(token):
            return HostSession(connection, self._room, self._offerings, self._site)
        if seat := self._room.seat(token):
            return SeatSession(connection, await self._room.table(seat[0]), seat[1])
        raise Refused(phrases.phrase("wrong_link"))

    @contextlib.contextmanager
    def _counted(self, token: str | None, most: int) -> Iterator[None]:
        if self._open[token] >= most:
            raise Dismissed(TOO_MANY, phrases.phrase("too_many_pages"))
        self._open[token] += 1
        try:
            yield
        finally:
            self._open[token] -= 1


def make_app(room: Room, offerings: Offerings, site: Site, languages: Languages) -> ASGIApp:
    routes = _Routes(room, offerings, site, languages)
    table: list[Any] = [
        Route("/", routes.static),
        Route("/static/phrases.js", routes.phrases),
        Route("/static/{name:path}", routes.static),
        Route("/tables/{key}/{name}", routes.paper),
        Route("/pages/{key}", routes.page),
        WebSocketRoute("/socket", routes.socket),
    ]
    return Guard(Starlette(routes=table), site.names)
