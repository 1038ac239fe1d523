// Help where the cursor is: a list of completions, and what the word at the cursor or the mouse stands for.

import { h, update } from "../dom.js";

const TYPING = 120;
const RESTING = 450;
const MARGIN = 6;

export class Hints {
  constructor(workshop) {
    const { editor, shell } = workshop;
    Object.assign(this, { workshop, editor, shell, items: [], chosen: 0, moved: false, asked: 0 });
    this.list = h("ul.completions", { id: "completions", role: "listbox", hidden: true });
    this.tip = h(".tip", { role: "tooltip", hidden: true });
    this.strip = h(".meaning", { hidden: true });
    const { field, element } = editor;
    editor.hints = this;
    field.setAttribute("aria-controls", "completions");
    field.addEventListener("input", (event) => this.typed(event));
    field.addEventListener("blur", () => this.close());
    field.addEventListener("click", () => this.rested());
    field.addEventListener(
      "keyup",
      ({ key }) => key.startsWith("Arrow") && !this.items.length && this.rested(),
    );
    field.addEventListener("pointermove", (event) => event.pointerType === "mouse" && this.pointed(event));
    field.addEventListener("pointerleave", () => this.pointed(null));
    element.addEventListener("scroll", () => this.items.length && this.draw());
    this.list.addEventListener("pointerdown", (event) => event.preventDefault()); // The text keeps the focus.
  }

  /** Asks about the cursor's place after a wait. Null if anything has happened since. */
  async ask(type, wait) {
    const number = ++this.asked;
    await new Promise((resume) => setTimeout(resume, wait));
    if (number !== this.asked) return null;
    const reply = await this.workshop.ask(type, this.editor.cursor).catch(() => null);
    return number === this.asked ? reply : null;
  }

  typed({ inputType, data }) {
    const { cursor, text, field } = this.editor;
    const before = text.slice(field.selectionEnd - cursor.character, field.selectionEnd);
    const isKey = /^insert(Composition)?Text$/.test(inputType) && !this.accepting && !data?.includes("\n");
    const goesOn = isKey || (this.items.length > 0 && inputType === "deleteContentBackward");
    this.close();
    this.strip.hidden = true;
    if (goesOn && /([\p{L}_.@{]|\p{L}\d+)$/u.test(before)) this.complete(TYPING);
  }

  async complete(wait) {
    const { cursor, text } = this.editor;
    this.completing = true;
    const reply = await this.ask("complete", wait);
    if (this.editor.text === text) this.completing = false;
    if (!reply) return;
    const typed = text.split("\n")[cursor.line].slice(reply.start, cursor.character);
    const whole = reply.items.length === 1 && reply.items[0].text === typed;
    const start = { line: cursor.line, character: reply.start };
    Object.assign(this, { items: whole ? [] : reply.items, start, chosen: 0, moved: false });
    this.draw();
  }

  accept({ text }) {
    const { editor, start } = this;
    editor.field.setSelectionRange(editor.offset(start.line, start.character), editor.field.selectionEnd);
    this.accepting = true;
    editor.insert(text);
    this.accepting = false;
  }

  close() {
    this.asked++;
    Object.assign(this, { items: [], completing: false });
    this.list.hidden = this.tip.hidden = true;
    this.editor.field.removeAttribute("aria-activedescendant");
  }

  /** Whether the key was for the list. Enter takes an item only once the arrows have chosen one. */
  key({ key, ctrlKey, shiftKey }) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    const count = this.items.length;
    if (key === " " && ctrlKey) this.complete(0);
    else if (count && step) {
      Object.assign(this, { chosen: (this.chosen + step + count) % count, moved: true });
      this.draw();
    } else if (count && !shiftKey && (key === "Tab" || (key === "Enter" && this.moved)))
      this.accept(this.items[this.chosen]);
    else if (count && key === "Escape") this.close();
    else {
      if (/^(Arrow|Home|End|Page)/.test(key)) this.close();
      return false;
    }
    return true;
  }

  draw() {
    const item = (each, at) =>
      h(
        "li",
        {
          id: `completion-${at}`,
          role: "option",
          "aria-selected": String(at === this.chosen),
          onclick: () => this.accept(each),
        },
        h("code", {}, each.text),
        h("span.muted", {}, each.detail),
        at === this.chosen && each.about && h("small", {}, each.about.replaceAll("`", "")),
      );
    update(this.list, this.items.map(item));
    this.list.hidden = !this.items.length;
    if (this.list.hidden) return;
    this.editor.field.setAttribute("aria-activedescendant", `completion-${this.chosen}`);
    this.put(this.list, this.start);
    this.list.children[this.chosen].scrollIntoView({ block: "nearest" });
  }

  /** Below a character, or above it if there is more room there. A phone's keyboard takes some of the room. */
  put(popup, { line, character }) {
    const boxes = [...this.editor.boxes(line)];
    const box = boxes[character] ?? boxes.at(-1) ?? this.editor.copy.children[line].getBoundingClientRect();
    const { offsetTop, height, width } = window.visualViewport;
    const [above, below] = [box.top - offsetTop, offsetTop + height - box.bottom];
    popup.style.setProperty("--room", `${Math.max(above, below) - MARGIN}px`);
    const under = below >= popup.offsetHeight + MARGIN;
    popup.style.top = `${under ? box.bottom + 2 : box.top - popup.offsetHeight - 2}px`;
    popup.style.left = `${Math.max(MARGIN, Math.min(box.left, width - popup.offsetWidth - MARGIN))}px`;
  }

  async rested() {
    this.close();
    const reply = await this.ask("hover", TYPING);
    if (!reply) return;
    const { text, place } = reply;
    const [name, about] = text?.replaceAll("`", "").split("\n\n") ?? [];
    const elsewhere = place && place.file !== this.workshop.name;
    update(
      this.strip,
      h("p", {}, h("b", {}, name), " ", about),
      elsewhere && h("button.place", { onclick: () => this.workshop.showSource(place) }, "Show"),
    );
    this.strip.hidden = !text;
  }

  async pointed(event) {
    if (this.items.length || this.completing) return;
    this.tip.hidden = true;
    clearTimeout(this.resting);
    if (!event || event.buttons) return;
    const timer = setTimeout(async () => {
      const place = this.editor.placeAt(event.clientX, event.clientY);
      const { asked } = this;
      const reply = place && (await this.workshop.ask("hover", place).catch(() => null));
      if (!reply?.text || timer !== this.resting || asked !== this.asked || this.items.length) return;
      if (!this.editor.field.matches(":hover")) return;
      this.tip.textContent = reply.text;
      this.tip.hidden = false;
      this.put(this.tip, place);
    }, RESTING);
    this.resting = timer;
  }
}
