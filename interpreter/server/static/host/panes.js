// What can be read beside the text: the game's parts, the reference, and the files that the text extends.

import { h, update } from "../dom.js";
import { painted } from "./colours.js";
import { adopt, build } from "./faces.js";
import { change, remove } from "./forms.js";

/** A pane with a search field. A subclass has `request`, `stamp` and `contents`. */
class SearchedPane {
  constructor(workshop, label) {
    Object.assign(this, { workshop, words: [], reply: null, body: h(".pane-body") });
    const oninput = ({ target }) => {
      this.words = target.value.toLowerCase().split(/\s+/).filter(Boolean);
      this.redraw();
      this.body.scrollTo(0, 0);
    };
    this.search = h("input", { type: "search", "aria-label": label, placeholder: label, oninput });
    this.head = h(".toolbar", {}, this.search);
    this.element = h(".pane", {}, this.head, this.body);
  }

  fits(text) {
    return this.words.every((word) => text.toLowerCase().includes(word));
  }

  /** Asks again whenever `stamp` has changed. */
  draw() {
    const { stamp } = this;
    if (stamp === this.asked) return this.loading;
    this.asked = stamp;
    if (!this.reply) update(this.body, h("p.muted", {}, "Reading…"));
    this.loading = this.workshop.ask(this.request).then(
      (reply) => {
        if (stamp !== this.asked) return;
        this.reply = reply;
        this.redraw();
      },
      ({ message }) => {
        this.reply = null;
        if (this.workshop.shell.offline) this.asked = undefined;
        update(this.body, h("p.muted", {}, message));
      },
    );
    return this.loading;
  }

  redraw() {
    if (!this.reply) return;
    const found = this.contents().flat(Infinity).filter(Boolean);
    update(this.body, found.length ? found : h("p.muted", {}, "Nothing here has those words."));
  }
}

export class BrowsePane extends SearchedPane {
  request = "topics";
  group = "Cards";

  constructor(workshop) {
    super(workshop, "Find a card or rule");
    const groups = ["Cards", "Settings", "Rules"].map((group) => h("option", { value: group }, group));
    const onchange = ({ target }) => {
      Object.assign(this, { group: target.value, words: [] });
      this.search.value = "";
      this.redraw();
      this.body.scrollTo(0, 0);
    };
    this.head.prepend(h("select", { "aria-label": "What to browse", onchange }, groups));
  }

  get stamp() {
    return this.workshop.checked;
  }

  contents() {
    const { topics, cards, css } = this.reply;
    const designs = new Map(cards.map((card) => [card.name, card.design]));
    const wanted = (each) =>
      this.words.length ? this.fits(`${each.title} ${each.text}`) : each.group === this.group;
    adopt(css);
    return topics
      .filter(wanted)
      .map((topic) =>
        h(
          ".topic",
          { key: `${topic.kind} ${topic.name}`, role: "group", "aria-label": topic.title },
          topic.kind === "card" && build(designs.get(topic.name)),
          h(
            ".topic-words",
            {},
            h("h3", {}, topic.title, topic.line && h("span.tag.strong", {}, "in your text")),
            h("p.muted", {}, topic.text),
            h("button.action", { onclick: () => change(this.workshop, topic) }, "Change this"),
            topic.removable && h("button.action", { onclick: () => remove(this.workshop, topic) }, "Remove"),
          ),
        ),
      );
  }
}

export class ReferencePane extends SearchedPane {
  request = "reference";
  stamp = true;

  constructor(workshop) {
    super(workshop, "Search the reference");
    this.body.classList.add("reference", "rules");
  }

  /** A search keeps the paragraphs and the rows of tables that fit, under their headings. */
  contents() {
    let heading = null;
    return this.reply.blocks.map(build).map((block) => {
      if (!this.words.length) return block;
      if (block.matches("h1, h2, h3")) return void (heading = block);
      const items = [...block.querySelectorAll("tbody tr, li")];
      const fits = (element) => this.fits(`${heading?.textContent} ${element.textContent}`);
      for (const item of items) if (!fits(item)) item.remove();
      if (items.length ? !block.querySelector("tbody tr, li") : !fits(block)) return null;
      const first = !heading.dataset.used;
      heading.dataset.used = "yes";
      return [first && heading, block];
    });
  }
}

export class SourcePane extends SearchedPane {
  request = "sources";

  constructor(workshop) {
    super(workshop, "Search these rules");
    const onchange = ({ target }) => this.show({ file: target.value, line: 1 });
    this.files = h("select", { "aria-label": "File to read", onchange });
    this.head.prepend(this.files);
  }

  get stamp() {
    return this.workshop.editor.text.match(/^\s*(extends|uses)\b.*/gim)?.join() ?? "";
  }

  async show({ file, line }) {
    await this.draw();
    Object.assign(this, { file, line, words: [] });
    this.search.value = "";
    this.redraw();
    const shown = this.body.querySelector(".found");
    if (shown)
      this.body.scrollTop += shown.getBoundingClientRect().top - this.body.getBoundingClientRect().top - 40;
  }

  /** A search keeps the whole of each block that fits, in all the files. */
  contents() {
    const { files } = this.reply;
    const open = files.find(({ name }) => name === this.file) ?? files[0];
    if (!open) return [h("p.muted", {}, "This text extends no other rules.")];
    update(
      this.files,
      files.map(({ name }) => h("option", { value: name }, name)),
    );
    this.files.value = open.name;
    return (this.words.length ? files : [open]).map(({ name, lines }) => {
      const blocks = [];
      lines.forEach((pieces, at) => {
        const text = pieces.map(([, piece]) => piece).join("");
        if (!blocks.length || /^\S/.test(text)) blocks.push({ text: "", lines: [] });
        const found = name === this.file && at + 1 === this.line && "found";
        blocks.at(-1).text += `${text}\n`;
        blocks.at(-1).lines.push(h("span.line", { class: found, "data-number": at + 1 }, painted(pieces)));
      });
      const kept = blocks.filter(({ text }) => this.fits(text)).map((block) => block.lines);
      return kept.length > 0 && [this.words.length > 0 && h("h3", {}, name), h("pre.rules.source", {}, kept)];
    });
  }
}
