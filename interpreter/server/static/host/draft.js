// One draft, and the work of keeping it on the server. Only typing ever sends a text.

import { kept } from "../kept.js";

const TYPING = 300;
const UNSENT = "rulelang.unsent.";

/** The browser's storage holds each edit until the server has it. A browser may refuse to store anything. */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

function newWriter() {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

/** Sends the edits that closed pages could not, and the one text that the first release kept in the browser.
 *  Gives the name under which each writer's edit now lies. */
export async function recover(shell) {
  const old = kept.forGood.get("workshop");
  if (typeof old?.text === "string" && kept.forGood.get("workshop.sent") !== old.text) {
    const edit = { name: String(old.name), text: old.text.toWellFormed(), writer: newWriter(), number: 0 };
    const untouched = old.text === old.safe && old.text.endsWith("\n\n# Write the changes here.\n");
    if (!untouched) stored((storage) => storage.setItem(UNSENT + edit.writer, JSON.stringify(edit)));
    if (untouched || stored((storage) => storage.getItem(UNSENT + edit.writer)))
      kept.forGood.set("workshop.sent", old.text);
  }
  const names = new Map();
  for (const key of stored(Object.keys)?.filter((key) => key.startsWith(UNSENT)) ?? []) {
    const text = localStorage.getItem(key);
    const edit = stored(() => JSON.parse(text));
    const reply = edit && shell.fits(edit) && (await shell.ask("save_draft", edit).catch(() => null));
    if (edit) names.set(edit.writer, reply ? { name: reply.name } : { unsent: edit });
    if (reply && localStorage.getItem(key) === text) localStorage.removeItem(key);
  }
  return names;
}

export class Draft {
  /** Without a `revision`, it is not on the server until it is edited. `on` has `changed` and `renamed`. */
  constructor(shell, { name, text, revision = null, writer = newWriter(), number = 0 }, on) {
    Object.assign(this, { shell, name, text, revision, writer, number, on, sent: number, trouble: null });
  }

  get unsent() {
    return this.sent < this.number;
  }

  get edit() {
    const { name, text, revision, writer, number } = this;
    return { name, text: text.toWellFormed(), base: revision, writer, number };
  }

  write(text) {
    Object.assign(this, { text, number: this.number + 1 });
    this.held = stored((storage) => !storage.setItem(UNSENT + this.writer, JSON.stringify(this.edit)));
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), TYPING);
  }

  /** Gives whether the server has the text. */
  async save() {
    while (this.unsent) {
      this.saving ??= this.send().finally(() => (this.saving = null));
      await this.saving;
      if (this.trouble) break;
    }
    return !this.unsent;
  }

  /** Puts it on the server even if nothing has been typed. */
  async store() {
    if (!this.revision && !this.unsent) this.write(this.text);
    return this.save();
  }

  async send() {
    const { edit } = this;
    try {
      if (!this.shell.fits(edit)) throw new Error("This is too long for the workshop. Download it.");
      const { name, revision } = await this.shell.ask("save_draft", edit);
      Object.assign(this, { name, revision, sent: edit.number, trouble: null });
      const key = UNSENT + this.writer;
      stored((storage) =>
        this.unsent ? storage.setItem(key, JSON.stringify(this.edit)) : storage.removeItem(key),
      );
      if (name !== edit.name) this.on.renamed(this, edit.name, Boolean(edit.base));
    } catch ({ message }) {
      this.trouble = message;
    }
    this.on.changed();
  }

  /** Takes what another page has written, unless there is typing here to lose. Gives whether it did. */
  async follow(listed, number) {
    const untouched = () => number === this.number && !this.unsent;
    const theirs = listed.find(({ name }) => name === this.name);
    if (!this.revision || !untouched() || theirs?.revision === this.revision) return false;
    const draft = theirs && (await this.shell.ask("open_draft", { name: this.name }));
    if (!untouched()) return false;
    Object.assign(this, draft ? { text: draft.text, revision: draft.revision } : { revision: null });
    return Boolean(draft);
  }
}
