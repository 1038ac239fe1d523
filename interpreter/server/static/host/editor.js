// A text area for rules, over a copy of its text that carries line numbers, colours and underlines.

import { h } from "../dom.js";
import { Colours, painted, shared, slice } from "./colours.js";

const INDENT = "    ";

export class Editor {
  constructor(shell, edited) {
    Object.assign(this, { problems: [], pieces: [], colours: new Colours(shell, () => this.paint()) });
    this.copy = h("pre.editor-copy.rules", { "aria-hidden": "true" });
    this.field = h("textarea", {
      "aria-label": "The rules. Tab indents; Escape and then Tab leaves.",
      spellcheck: "false",
      autocapitalize: "off",
      autocorrect: "off",
      autocomplete: "off",
      onkeydown: (event) => this.key(event),
      oninput: () => {
        this.mark([]);
        edited();
      },
    });
    this.element = h(".editor", {}, h(".editor-sheet", {}, this.copy, this.field));
    // A problem that appears below the text must not cover the line that is being typed.
    const follow = () => this.copy.children[this.cursor.line]?.scrollIntoView({ block: "nearest" });
    new ResizeObserver(() => document.activeElement === this.field && follow()).observe(this.element);
  }

  get text() {
    return this.field.value;
  }

  set text(text) {
    const { selectionStart: start } = this.field;
    this.field.value = text;
    this.field.setSelectionRange(start, start);
    this.mark([]);
  }

  /** The line and character of the cursor, counted from 0. */
  get cursor() {
    const lines = this.text.slice(0, this.field.selectionEnd).split("\n");
    return { line: lines.length - 1, character: lines.at(-1).length };
  }

  offset(line, character = 0) {
    return this.text.split("\n", line).reduce((sum, each) => sum + each.length + 1, character);
  }

  mark(problems) {
    this.problems = problems;
    this.paint();
  }

  paint() {
    const lines = this.text.split("\n");
    this.pieces = this.colours.of(lines, this.pieces);
    while (this.copy.children.length > lines.length) this.copy.lastChild.remove();
    this.pieces.forEach((pieces, at) => {
      const { severity, column, width } = this.problems.find((problem) => problem.line === at + 1) ?? {};
      const drawn = JSON.stringify([pieces, severity, column, width]);
      const old = this.copy.children[at];
      if (old?.drawn === drawn) return;
      const [start, end] = severity ? [column - 1, column - 1 + width] : [Infinity, Infinity];
      const line = h(
        "span.line",
        { class: severity, "data-number": at + 1 },
        painted(slice(pieces, 0, start)),
        severity && h("span.underline", {}, painted(slice(pieces, start, end))),
        painted(slice(pieces, end)),
      );
      line.drawn = drawn;
      if (old) old.replaceWith(line);
      else this.copy.append(line);
    });
    this.field.scrollTo(0, 0); // It scrolled before the copy had grown to make room.
  }

  /** Where each character of a line is on the screen. */
  *boxes(line) {
    const walker = document.createTreeWalker(this.copy.children[line], NodeFilter.SHOW_TEXT);
    const range = document.createRange();
    while (walker.nextNode()) {
      for (let at = 0; at < walker.currentNode.length; at++) {
        range.setStart(walker.currentNode, at);
        range.setEnd(walker.currentNode, at + 1);
        yield range.getBoundingClientRect();
      }
    }
  }

  /** The line and character under a point of the screen, if there is one. */
  placeAt(x, y) {
    const holds = (box) => box.left <= x && x <= box.right && box.top - 3 <= y && y <= box.bottom + 3;
    const line = [...this.copy.children].findIndex((each) => holds(each.getBoundingClientRect()));
    const character = line < 0 ? -1 : [...this.boxes(line)].findIndex(holds);
    return character < 0 ? null : { line, character };
  }

  jump(line, column = 1, width = 0) {
    const start = this.offset(line - 1, column - 1);
    this.field.focus({ preventScroll: true });
    this.field.setSelectionRange(start, start + width);
    this.copy.children[line - 1]?.scrollIntoView({ block: "nearest" });
  }

  /** Typed as the user would type it, so that it can be undone. */
  insert(text) {
    this.field.focus({ preventScroll: true });
    if (document.execCommand(text ? "insertText" : "delete", false, text)) return;
    this.field.setRangeText(text, this.field.selectionStart, this.field.selectionEnd, "end");
    this.field.oninput();
  }

  /** Changes the text as one edit. A phone's keyboard stays away, since it would hide the result. */
  rewrite(text) {
    if (text === this.text) return;
    const [start, end] = shared(this.text, text);
    const quiet = matchMedia("(pointer: coarse)").matches && document.activeElement !== this.field;
    if (quiet) this.field.inputMode = "none";
    this.field.setSelectionRange(start, this.text.length - end);
    this.insert(text.slice(start, text.length - end));
    if (quiet) this.field.blur();
    this.field.inputMode = "";
  }

  /** Puts `lines` in the place of those from `first` to `last`, which count from 1. */
  fix({ first, last, lines }) {
    this.rewrite(
      this.text
        .split("\n")
        .toSpliced(first - 1, last - first + 1, ...lines)
        .join("\n"),
    );
  }

  /** Adds a block at the end. Lines within the spans `gone` are deleted, and those in `muted` become comments. */
  append(text, gone = [], muted = []) {
    const within = (spans, at) => spans.some(([first, last]) => first <= at + 1 && at + 1 <= last);
    const lines = this.text.split("\n").flatMap((line, at, all) => {
      if (within(gone, at) || (!line && within(gone, at - 1) && !all[gone[0][0] - 2])) return [];
      return [within(muted, at) ? `# ${line}` : line];
    });
    const above = lines.join("\n").trimEnd();
    this.rewrite(text ? `${above}\n\n${text}` : `${above}\n`);
    this.copy.lastChild.scrollIntoView({ block: "nearest" });
    if (text) this.copy.children[above.split("\n").length + 1].scrollIntoView({ block: "nearest" });
  }

  /** Moves the selected lines one step in or out, and keeps them selected. */
  shift(out) {
    const { selectionStart, selectionEnd } = this.field;
    const start = selectionStart && this.text.lastIndexOf("\n", selectionStart - 1) + 1;
    const rest = this.text.slice(Math.max(selectionStart, selectionEnd - 1));
    const end = this.text.length - rest.length + rest.search(/\n|$/);
    const old = this.text.slice(start, end);
    const moved = out ? old.replace(/^( {1,4}|\t)/gm, "") : old.replace(/^(?=.)/gm, INDENT);
    if (moved === old) return;
    this.field.setSelectionRange(start, end);
    this.insert(moved);
    const cursor = Math.max(start, selectionStart + moved.length - old.length);
    if (selectionStart === selectionEnd) this.field.setSelectionRange(cursor, cursor);
    else this.field.setSelectionRange(start, start + moved.length);
  }

  key(event) {
    if (event.key === "Shift" || event.isComposing) return;
    if (this.hints?.key(event)) return event.preventDefault();
    const leaving = this.escaped;
    this.escaped = event.key === "Escape";
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { selectionStart: start, selectionEnd: end } = this.field;
    const before = this.text.slice(0, start).split("\n").at(-1);
    if (event.key === "Enter" && !event.shiftKey)
      this.insert(`\n${before.match(/^ */)[0]}${before.trimEnd().endsWith(":") ? INDENT : ""}`);
    else if (event.key === "Backspace" && start === end && /^( {4})+$/.test(before)) this.shift(true);
    else if (event.key !== "Tab" || leaving) return;
    else if (start === end && !event.shiftKey) this.insert(INDENT);
    else this.shift(event.shiftKey);
    event.preventDefault();
  }
}
