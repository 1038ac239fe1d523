"""The language server: keeps the open files, checks them as they change, and passes questions on."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lsprotocol import types as lsp
from pygls import uris
from pygls.lsp.server import LanguageServer

from rulelang.editor.features import COLOURS, Features
from rulelang.editor.links import real
from rulelang.editor.positions import Ruler
from rulelang.editor.project import Project
from rulelang.files import lookup
from rulelang.source import Pos, Source

_PAUSE_SECONDS = 0.15  # A file is checked once the typing has paused for so long.
_DISK_SECONDS = 1.0  # Few editors tell of files that others change, so the server looks for itself.
_log = logging.getLogger(__name__)


class Server(LanguageServer):
    """Everything runs in one thread, so the open files and their projects need no locks."""

    def __init__(self) -> None:
        # Whole texts, because pygls would apply a partial change to lines that it splits at form feeds too.
        super().__init__("rulelang", version("rulelang"), lsp.TextDocumentSyncKind.Full)
        self._sources: dict[str, Source] = {}
        self._projects: dict[str, Project] = {}
        self._unchecked: set[str] = set()
        self._timer: asyncio.TimerHandle | None = None

    def features(self, uri: str) -> Features:
        if uri not in self._projects:
            opened = {real(source.name): source for source in self._sources.values()}
            self._projects[uri] = Project(self._sources[uri], opened)
        ruler = Ruler(self.workspace.position_codec.client_num_units)
        return Features(self._projects[uri], ruler, self._uri_of)

    def _uri_of(self, source: Source) -> str:
        """An open file goes by the editor's own spelling of it."""
        path = real(source.name)
        opened = (uri for uri, other in self._sources.items() if real(other.name) == path)
        return next(opened, None) or uris.from_fs_path(str(path)) or ""

    def _name_of(self, uri: str) -> str:
        """A text that is in no file yet counts as lying in the editor's folder."""
        path = uris.to_fs_path(uri)
        if path and "\0" not in path:
            return path
        return str(Path(self.workspace.root_path or "", "".join(c if c.isalnum() else "-" for c in uri)))

    def take(self, uri: str) -> None:
        """Note the present text of a file that was opened or changed."""
        self._sources[uri] = Source(self._name_of(uri), self.workspace.get_text_document(uri).source)
        self._outdate(self._built_on(uri))

    def drop(self, uri: str) -> None:
        if uri in self._sources:
            self._outdate(self._built_on(uri))
            del self._sources[uri]
            self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))

    def _built_on(self, uri: str) -> list[str]:
        path = real(self._sources[uri].name)
        return [uri, *(other for other, project in self._projects.items() if path in project.reach.sources)]

    def _outdate(self, outdated: list[str]) -> None:
        for uri in outdated:
            self._projects.pop(uri, None)
            self._unchecked.add(uri)
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._publish)

    def _publish(self) -> None:
        unchecked, self._unchecked = sorted(self._unchecked & self._sources.keys()), set()
        for uri in unchecked:
            try:
                found = self.features(uri).diagnostics()
            except Exception:
                _log.exception("Checking %s failed", uri)
                start = Ruler(len).range(Pos(self._sources[uri]))
                found = [
                    lsp.Diagnostic(start, "rulelang has a fault of its own, and could not check this file")
                ]
            number = self.workspace.get_text_document(uri).version
            self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, found, number))

    def watch_disk(self) -> None:
        asyncio.get_running_loop().call_later(_DISK_SECONDS, self.watch_disk)
        if changed := [uri for uri, project in self._projects.items() if project.changed_on_disk()]:
            lookup.forget()
            self._outdate(changed)

    def answer(self, method: str, work: Callable[[Features, Any], object], options: object = None) -> None:
        """Answer a question about a file. Of one that is not open, there is nothing to say."""

        def handler(params: Any) -> object:
            uri = params.text_document.uri
            return work(self.features(uri), params) if uri in self._sources else None

        self.feature(method, options)(handler)

    def reads_markdown(self) -> bool:
        documents = self.client_capabilities.text_document
        formats = documents and documents.hover and documents.hover.content_format
        return lsp.MarkupKind.Markdown in (formats or ())


def make_server() -> Server:
    logging.getLogger("pygls").setLevel(logging.ERROR)  # It warns of each cancellation that comes too late.
    server = Server()
    server.feature(lsp.INITIALIZED)(lambda params: server.watch_disk())
    server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)(lambda params: server.take(params.text_document.uri))
    server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)(lambda params: server.take(params.text_document.uri))
    server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)(lambda params: server.drop(params.text_document.uri))
    server.answer(
        lsp.TEXT_DOCUMENT_CODE_ACTION,
        lambda file, params: file.fixes(params.range),
        lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]),
    )
    server.answer(
        lsp.TEXT_DOCUMENT_COMPLETION,
        lambda file, params: file.completions(params.position),
        lsp.CompletionOptions(trigger_characters=[".", "{", "@"]),
    )
    server.answer(
        lsp.TEXT_DOCUMENT_HOVER, lambda file, params: file.hover(params.position, server.reads_markdown())
    )
    server.answer(lsp.TEXT_DOCUMENT_DEFINITION, lambda file, params: file.definition(params.position))
    server.answer(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL, lambda file, params: file.symbols())
    server.answer(lsp.TEXT_DOCUMENT_FORMATTING, lambda file, params: file.formatted())
    server.answer(
        lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL,
        lambda file, params: lsp.SemanticTokens(list(file.colours())),
        lsp.SemanticTokensLegend(list(COLOURS.values()), []),
    )
    return server
