"""One real server for all the tests, spoken to over its standard input and output."""

import asyncio
import re
import sys

import pytest
import pytest_lsp
from lsprotocol import types as lsp
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

COMMAND = [sys.executable, "-m", "interpreter.cli", "lsp", "--stdio"]
CURSOR = "‸"


@pytest_lsp.fixture(scope="session", config=ClientServerConfig(server_command=COMMAND))
async def client(lsp_client: LanguageClient):
    await lsp_client.initialize_session(lsp.InitializeParams(client_capabilities("visual-studio-code")))
    yield
    await lsp_client.shutdown_session()


def lines_of(text):
    return re.split(r"\r\n|\r|\n", text)


def utf16(text):
    return text.encode("utf-16-le", "surrogatepass")


class Buffer:
    """A file that is open in the editor. Its text may mark the cursor."""

    def __init__(self, client, uri, text):
        self.client, self.uri, self.version = client, uri, 1
        self.id = lsp.TextDocumentIdentifier(uri)
        self._hold(text)
        item = lsp.TextDocumentItem(uri, "rulelang", 1, self.text)
        client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))

    def _hold(self, text):
        before = lines_of(text.partition(CURSOR)[0])
        self.text = text.replace(CURSOR, "")
        self.cursor = lsp.Position(len(before) - 1, len(utf16(before[-1])) // 2)
        self.client.diagnostics.pop(self.uri, None)

    def type(self, text):
        self._hold(text)
        self.version += 1
        self.client.text_document_did_change(
            lsp.DidChangeTextDocumentParams(
                lsp.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri),
                [lsp.TextDocumentContentChangeWholeDocument(self.text)],
            )
        )

    def close(self):
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self.id))

    async def problems(self):
        """The next diagnostics that the server sends for this file."""
        while self.uri not in self.client.diagnostics:
            await asyncio.wait_for(
                self.client.wait_for_notification(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS), 60
            )
        return list(self.client.diagnostics.pop(self.uri))

    def _offset(self, position):
        starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", self.text))]
        assert position.character * 2 <= len(utf16(lines_of(self.text)[position.line]))
        return len(utf16(self.text[: starts[position.line]])) + 2 * position.character

    def at(self, range):
        data = utf16(self.text)[self._offset(range.start) : self._offset(range.end)]
        return data.decode("utf-16-le", "surrogatepass")

    def edited(self, edit):
        data = utf16(self.text)
        data = (
            data[: self._offset(edit.range.start)]
            + utf16(edit.new_text)
            + data[self._offset(edit.range.end) :]
        )
        return data.decode("utf-16-le", "surrogatepass")

    async def completions(self):
        items = await self.client.text_document_completion_async(lsp.CompletionParams(self.id, self.cursor))
        return {item.label: item for item in items}

    async def hover(self):
        return await self.client.text_document_hover_async(lsp.HoverParams(self.id, self.cursor))

    async def definition(self):
        return await self.client.text_document_definition_async(lsp.DefinitionParams(self.id, self.cursor))

    async def fixes(self):
        params = lsp.CodeActionParams(self.id, lsp.Range(self.cursor, self.cursor), lsp.CodeActionContext([]))
        return await self.client.text_document_code_action_async(params)

    async def outline(self):
        return await self.client.text_document_document_symbol_async(lsp.DocumentSymbolParams(self.id))

    async def formatting(self):
        params = lsp.DocumentFormattingParams(self.id, lsp.FormattingOptions(4, True))
        return await self.client.text_document_formatting_async(params)

    async def colours(self):
        return (
            await self.client.text_document_semantic_tokens_full_async(lsp.SemanticTokensParams(self.id))
        ).data


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "house rules é").mkdir()
    return tmp_path / "house rules é"


@pytest.fixture
def edit(client, folder):
    """Open a text in the editor, without saving it."""
    buffers = []

    def edit(text, name="my.rules", uri=None):
        buffers.append(Buffer(client, uri or (folder / name).as_uri(), text))
        return buffers[-1]

    yield edit
    for buffer in buffers:
        buffer.close()
