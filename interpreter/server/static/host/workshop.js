// The workshop: a variant that is checked as it is typed. It lives in this browser until it is downloaded.

import { h, toast, update } from "../dom.js";
import { kept } from "../kept.js";
import { Editor } from "./editor.js";
import { problemList } from "./problems.js";
import { Trials } from "./trials.js";

const TYPING = 400;

export class Workshop {
  constructor(shell) {
    Object.assign(this, { shell, files: [], checked: null, checking: false });
    this.editor = new Editor(() => this.edited());
    this.trials = new Trials(this);
    this.parts = { head: h(".toolbar"), foot: h(".bench") };
    this.element = h("main.workshop", {}, this.parts.head, this.editor.element, this.parts.foot);
  }

  get variant() {
    return { name: this.name, text: this.editor.text };
  }

  async shown() {
    document.title = "Workshop · rulelang";
    const listing = await this.shell.ask("files").catch(() => null);
    if (!listing) return;
    Object.assign(this, { files: listing.files, game: listing.game });
    if (this.name === undefined) this.take(kept.forGood.get("workshop") ?? this.blank());
    else this.edited();
  }

  blank() {
    const game = /^\w+$/.test(this.game) ? this.game : JSON.stringify(this.game);
    const text = `extends ${game}\nvariant "My house rule" "What it changes, in a sentence."\n\n# Write the changes here.\n`;
    return { name: "my.rules", text };
  }

  /** `safe` is the text as it last stood in a file. */
  take({ name, text, safe }) {
    this.editor.text = text;
    Object.assign(this, { name, safe: safe ?? this.editor.text, checked: null });
    this.trials.report = null;
    this.edited();
  }

  async open(key) {
    this.draw();
    const safe = this.editor.text === this.safe;
    if (!key || !(safe || confirm(`Drop your edits to ${this.name}? They have not been downloaded.`))) return;
    const file =
      key === "new"
        ? this.blank()
        : await this.shell.ask("read", { key }).catch(({ message }) => void toast(message));
    if (file) this.take(file);
  }

  download() {
    const href = URL.createObjectURL(new Blob([this.editor.text], { type: "application/octet-stream" }));
    h("a", { href, download: this.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    this.safe = this.editor.text;
    kept.forGood.set("workshop", { ...this.variant, safe: this.safe });
  }

  edited() {
    kept.forGood.set("workshop", { ...this.variant, safe: this.safe });
    clearTimeout(this.timer);
    Object.assign(this, { current: false, timer: setTimeout(() => this.check(), TYPING) });
    this.draw();
  }

  /** One check at a time. If the text has changed meanwhile, the answer is dropped and it asks again. */
  async check() {
    if (this.checking) return;
    const { variant } = this;
    const refused = (problems) => ({ problems, scenarios: [] });
    const most = this.shell.hello.limits.bytes * 0.99;
    this.checking = true;
    const checked =
      new Blob([JSON.stringify(variant)]).size > most
        ? refused([{ severity: "error", message: "This is too long for the workshop. Edit it as a file." }])
        : await this.shell.ask("check", variant).catch(({ problems }) => refused(problems));
    this.checking = false;
    if (variant.text !== this.editor.text || variant.name !== this.name) return this.check();
    Object.assign(this, { checked, current: true });
    this.editor.mark(checked.problems.filter((problem) => problem.file === this.name));
    this.draw();
  }

  jumpFor({ file, line, column, width }) {
    return file === this.name ? () => this.editor.jump(line, column, width) : null;
  }

  draw() {
    const { checked, current } = this;
    const group = (label, prefix) => {
      const files = this.files.filter(({ key }) => key.startsWith(prefix));
      return (
        files.length > 0 &&
        h(
          "optgroup",
          { label },
          files.map(({ key, name }) => h("option", { value: key }, name)),
        )
      );
    };
    const rename = (event) => {
      this.name = event.target.value;
      this.edited();
    };
    update(
      this.parts.head,
      h(
        "select",
        { "aria-label": "Open a file", value: "", onchange: (event) => this.open(event.target.value) },
        h("option", { value: "" }, "Open…"),
        h("option", { value: "new" }, "A new variant"),
        group("In the served folder", "file:"),
        group("Shipped", "shipped:"),
      ),
      h("input", {
        "aria-label": "Name of the file",
        value: this.name,
        spellcheck: "false",
        oninput: rename,
      }),
      h("button.action", { onclick: () => this.download() }, "Download"),
    );
    const clean = current && !checked.problems.length;
    update(
      this.parts.foot,
      this.trials.buttons(checked),
      h(
        ".results",
        { "aria-busy": String(!current) },
        clean
          ? h("p.clean", { role: "status" }, "✓ No errors or warnings.")
          : !checked?.problems.length && h("p.muted", {}, "Checking…"),
        problemList(checked?.problems ?? [], (problem) => this.jumpFor(problem)),
        this.trials.results(checked),
      ),
    );
  }
}
