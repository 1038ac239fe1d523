// The colours of lines of rules. The server's lexer gives them, and each line is asked for only once.

import { h } from "../dom.js";

const PAUSE = 90;
const MOST_AT_ONCE = 1000;
const MOST_KEPT = 20_000;

/** Pieces are pairs of a role and a text. */
export function painted(pieces) {
  return pieces.map(([role, text]) => (role ? h("span", { class: role }, text) : text));
}

/** The pieces of a line between two offsets. */
export function slice(pieces, start, end = Infinity) {
  let at = 0;
  return pieces.flatMap(([role, text]) => {
    const part = text.slice(Math.max(start - at, 0), Math.max(end - at, 0));
    at += text.length;
    return part ? [[role, part]] : [];
  });
}

/** How many characters two texts share at their start, and then at their end. */
export function shared(one, other) {
  const most = Math.min(one.length, other.length);
  let start = 0;
  let end = 0;
  while (start < most && one[start] === other[start]) start++;
  while (end < most - start && one.at(-1 - end) === other.at(-1 - end)) end++;
  return [start, end];
}

/** Until its colours come, an edited line keeps those that it had, so that it does not flicker. */
function guess(line, before = []) {
  const old = before.map(([, text]) => text).join("");
  const [start, end] = shared(line, old);
  const head = slice(before, 0, start);
  const typed = [head.at(-1)?.[0] ?? "", line.slice(start, line.length - end)];
  return [...head, typed, ...slice(before, old.length - end)];
}

export class Colours {
  constructor(shell, arrived) {
    Object.assign(this, { shell, arrived, known: new Map([["", []]]), wanted: [], asking: false });
  }

  /** The pieces of each line. `before` is what this gave the last time. */
  of(lines, before) {
    this.wanted = [...new Set(lines.filter((line) => !this.known.has(line)))];
    this.ask();
    return lines.map((line, at) => this.known.get(line) ?? guess(line, before[at]));
  }

  async ask() {
    if (this.asking || !this.wanted.length) return;
    this.asking = true;
    await new Promise((resume) => setTimeout(resume, PAUSE));
    const lines = this.wanted.slice(0, MOST_AT_ONCE);
    const reply = this.shell.fits(lines) && (await this.shell.ask("colours", { lines }).catch(() => null));
    this.asking = false;
    if (!reply) return;
    if (this.known.size > MOST_KEPT + this.wanted.length * 2) this.known.clear();
    lines.forEach((line, at) => this.known.set(line, reply.lines[at]));
    this.arrived();
  }
}
