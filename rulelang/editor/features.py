"""Answers an editor's questions about one file, in the protocol's terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from attrs import frozen
from lsprotocol import types as lsp
from pygments import token

from rulelang.diagnostics import Diagnostic, RulesError, did_you_mean, printable
from rulelang.editor import describing, links
from rulelang.editor.candidates import candidates, meaning
from rulelang.editor.cursor import Cursor, cursor_at, cursor_for_typing
from rulelang.editor.fixing import file_name, quick_fix
from rulelang.editor.knowledge import Word
from rulelang.editor.lexer import RulesLexer
from rulelang.editor.outline import Item, outline
from rulelang.editor.positions import Ruler, typed_lines
from rulelang.editor.project import Project
from rulelang.formatting import format_text
from rulelang.parsing.tokens import inside_quotes
from rulelang.source import Pos, Source

# Editors pick an icon by these names, which completions and outlines have in common.
_ICONS = {
    "Class": ("card", "cards", "every"),
    "Constant": ("setting", "set", "row", "players"),
    "Enum": ("table",),
    "Event": ("event", "before", "after", "instead", "whenever"),
    "Field": ("zone", "field", "column"),
    "File": ("file",),
    "Function": ("define", "hint", "function"),
    "Interface": ("kind", "type"),
    "Method": ("move", "step", "play", "answer"),
    "Module": ("game", "variant", "edition", "rule", "setup", "turn", "scenario"),
    "Property": ("trait", "condition", "always", "forbid", "waive"),
}
_ICON = {kind: icon for icon, kinds in _ICONS.items() for kind in kinds}
COLOURS = {
    token.Comment.Single: "comment",
    token.Keyword: "keyword",
    token.Keyword.Constant: "enumMember",
    token.Name.Builtin: "parameter",
    token.Name.Class: "class",
    token.Name.Function: "function",
    token.Name.Namespace: "namespace",
    token.Number.Integer: "number",
    token.Operator.Word: "operator",
    token.String: "string",
}


@frozen
class Features:
    project: Project
    ruler: Ruler
    uri_of: Callable[[Source], str]

    @property
    def source(self) -> Source:
        return self.project.source

    def _location(self, pos: Pos) -> lsp.Location:
        return lsp.Location(self.uri_of(pos.source), self.ruler.range(pos))

    def diagnostics(self) -> list[lsp.Diagnostic]:
        return [self._diagnostic(problem) for problem in self.project.problems]

    def _diagnostic(self, problem: Diagnostic) -> lsp.Diagnostic:
        message = f"{problem.message}{did_you_mean(problem.suggestion)}\n{problem.advice}".rstrip()
        notes = [
            lsp.DiagnosticRelatedInformation(self._location(pos), printable(note))
            for pos, note in problem.related
        ]
        return lsp.Diagnostic(
            self.ruler.range(problem.pos or Pos(self.source)),
            printable(message),
            lsp.DiagnosticSeverity.Error if problem.severity == "error" else lsp.DiagnosticSeverity.Warning,
            source="rulelang",
            related_information=notes or None,
        )

    def fixes(self, selection: lsp.Range) -> list[lsp.CodeAction]:
        """The suggested names on the selected lines."""
        found = []
        for problem in self.project.problems:
            pos, fix = problem.pos, quick_fix(problem)
            if pos and fix and selection.start.line < pos.line <= selection.end.line + 1:
                edit = lsp.TextEdit(self.ruler.range(pos), fix[1])
                found.append(
                    lsp.CodeAction(
                        fix[0],
                        lsp.CodeActionKind.QuickFix,
                        diagnostics=[self._diagnostic(problem)],
                        is_preferred=True,
                        edit=lsp.WorkspaceEdit(changes={self.uri_of(self.source): [edit]}),
                    )
                )
        return found

    def completions(self, position: lsp.Position) -> list[lsp.CompletionItem]:
        typing = cursor_for_typing(self.ruler.pos(self.source, position))
        if typing is None:
            return []
        cursor, typed = typing
        known, replaced = self.project.knowledge, self.ruler.range(typed)
        found: dict[str, lsp.CompletionItem] = {}
        for word in candidates(known, cursor):
            is_bare_file = word.kind == "file" and cursor.word.type != "QUOTED"
            icon = "Keyword" if word.kind == "keyword" else _ICON.get(word.kind, "Variable")
            found[word.key] = found.get(word.key) or lsp.CompletionItem(
                word.name,
                kind=lsp.CompletionItemKind[icon],
                detail=describing.detail(known, word),
                documentation=describing.sentence(word, markdown=False) or None,
                sort_text=f"{len(found):05}",
                text_edit=lsp.TextEdit(replaced, file_name(word.name) if is_bare_file else word.name),
            )
        return list(found.values())

    def _word_at(self, position: lsp.Position) -> tuple[Cursor, Word] | None:
        cursor = cursor_at(self.ruler.pos(self.source, position))
        if cursor is None:
            return None
        if cursor.word.type == "WORD":
            word = meaning(self.project.knowledge, cursor)
            return (cursor, word) if word else None
        name = inside_quotes(cursor.word)[0] if cursor.word.type == "QUOTED" else cursor.word.text
        path = links.target(self.source, name.strip())
        if path is None:
            return None
        return cursor, Word(name, "file", Pos(links.read(path), width=0), text=str(path))

    def hover(self, position: lsp.Position, markdown: bool) -> lsp.Hover | None:
        if (found := self._word_at(position)) is None:
            return None
        cursor, word = found
        kind = lsp.MarkupKind.Markdown if markdown else lsp.MarkupKind.PlainText
        text = describing.hover(self.project.knowledge, word, markdown)
        return lsp.Hover(lsp.MarkupContent(kind, text), self.ruler.range(cursor.word.pos))

    def definition(self, position: lsp.Position) -> lsp.Location | None:
        found = self._word_at(position)
        return self._location(found[1].pos) if found and found[1].pos else None

    def symbols(self) -> list[lsp.DocumentSymbol]:
        def symbol(item: Item) -> lsp.DocumentSymbol:
            return lsp.DocumentSymbol(
                item.name,
                lsp.SymbolKind[_ICON.get(item.kind, "Variable")],
                self.ruler.range(item.first, item.last),
                self.ruler.range(item.name_pos),
                item.detail or None,
                children=[symbol(inner) for inner in item.items],
            )

        return [symbol(item) for item in outline(self.source)]

    def formatted(self) -> list[lsp.TextEdit]:
        """Nothing for a file with a syntax error, which is already marked."""
        text = self.source.text
        try:
            result = "\ufeff" * text.startswith("\ufeff") + format_text(text.removeprefix("\ufeff"))
        except RulesError:
            return []
        lines = typed_lines(self.source)
        whole = lsp.Range(lsp.Position(0, 0), lsp.Position(len(lines) - 1, self.ruler.units(lines[-1])))
        return [] if result == text else [lsp.TextEdit(whole, result)]

    def colours(self) -> Iterator[int]:
        """Semantic tokens: for each, the lines and columns since the last, its length, its colour, and 0."""
        lexer, numbers = RulesLexer(), {kind: number for number, kind in enumerate(COLOURS)}
        last_line = last_column = 0
        for line, text in enumerate(typed_lines(self.source)):
            column = 0
            for _, kind, piece in lexer.get_tokens_unprocessed(text):
                length = self.ruler.units(piece)
                if kind in numbers and length:
                    yield from (line - last_line, column - last_column * (line == last_line))
                    yield from (length, numbers[kind], 0)
                    last_line, last_column = line, column
                column += length
