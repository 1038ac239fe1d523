// A text area for rules, over a copy of its text that carries line numbers, colours and underlines.

import { h, update } from "../dom.js";

const INDENT = "    ";
const PIECES = /("(?:[^"\\]|\\.)*"?|#.*)/;

function coloured(line) {
  const kind = (piece) => (piece[0] === "#" ? "comment" : "quoted");
  return line.split(PIECES).map((piece, at) => (at % 2 ? h("span", { class: kind(piece) }, piece) : piece));
}

export class Editor {
  constructor(edited) {
    this.copy = h("pre.editor-copy", { "aria-hidden": "true" });
    this.field = h("textarea", {
      "aria-label": "The rules. Tab indents; Escape and then Tab leaves.",
      spellcheck: "false",
      autocapitalize: "off",
      autocorrect: "off",
      wrap: "off",
      onkeydown: (event) => this.key(event),
      oninput: () => {
        this.mark([]);
        edited();
      },
    });
    this.element = h(".editor", {}, h(".editor-sheet", {}, this.copy, this.field));
  }

  get text() {
    return this.field.value;
  }

  set text(text) {
    this.field.value = text;
    this.mark([]);
  }

  mark(problems) {
    const underline = ({ severity, column, width }) =>
      h("span.underline", { class: severity, vars: { column, width } });
    const lines = this.text.split("\n").map((line, at) => {
      const own = problems.filter((problem) => problem.line === at + 1);
      return h(
        "span.line",
        { class: own[0]?.severity, "data-number": at + 1 },
        coloured(line),
        own.map(underline),
      );
    });
    update(this.copy, lines);
    this.field.scrollTo(0, 0); // It scrolled before the copy had grown to make room.
  }

  jump(line, column = 1, width = 0) {
    const start =
      this.text
        .split("\n")
        .slice(0, line - 1)
        .join("\n").length +
      (line > 1) +
      column -
      1;
    this.field.focus({ preventScroll: true });
    this.field.setSelectionRange(start, start + width);
    this.copy.children[line - 1]?.scrollIntoView({ block: "nearest" });
  }

  /** Typed as the user would type it, so that it can be undone. */
  insert(text) {
    this.field.focus({ preventScroll: true });
    if (document.execCommand("insertText", false, text)) return;
    this.field.setRangeText(text, this.field.selectionStart, this.field.selectionEnd, "end");
    this.field.oninput();
  }

  append(text) {
    const line = this.text.trimEnd().split("\n").length + 2;
    this.field.setSelectionRange(this.text.trimEnd().length, this.text.length);
    this.insert(`\n\n${text}`);
    this.jump(line);
  }

  key(event) {
    const leaving = this.escaped;
    this.escaped = event.key === "Escape";
    if (event.shiftKey || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const { selectionStart: start, selectionEnd: end } = this.field;
    const before = this.text.slice(0, start).split("\n").at(-1);
    if (event.key === "Enter")
      this.insert(`\n${before.match(/^ */)[0]}${before.trimEnd().endsWith(":") ? INDENT : ""}`);
    else if (event.key === "Tab" && !leaving && start === end) this.insert(INDENT);
    else return;
    event.preventDefault();
  }
}
