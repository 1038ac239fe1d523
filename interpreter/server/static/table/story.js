// The story of the game, and the notice of sealed picks that have just been opened.

import { h } from "../dom.js";
import { say } from "../say.js";

const REVEAL_STAYS = 7000;

export class Story {
  constructor(changed) {
    Object.assign(this, { changed, lines: [], reveal: null });
  }

  /** The lines that came with a picture, which has been told `told` lines in all. */
  add(lines, told) {
    if (!lines.length) return;
    const known = this.lines.length;
    this.lines = [...this.lines.slice(0, told - lines.length), ...lines];
    if (told === known) return;
    const last = this.lines.findLastIndex((line) => line.kind === "reveal");
    if (last >= (known || told - 1)) {
      const from = this.lines.findLastIndex((line, at) => at < last && line.kind !== "reveal") + 1;
      this.reveal = { from: Math.max(from, known), to: last + 1, told, until: Date.now() + REVEAL_STAYS };
      setTimeout(this.changed, REVEAL_STAYS + 50);
    }
  }

  /** It stays for a while, and for as long as nothing else has happened. */
  revealed() {
    const { reveal } = this;
    if (!reveal || (reveal.told < this.lines.length && Date.now() > reveal.until)) return null;
    const dismiss = () => {
      this.reveal = null;
      this.changed();
    };
    const texts = this.lines.slice(reveal.from, reveal.to).map((line) => line.text);
    const counted = (text) => {
      const count = texts.filter((each) => each === text).length;
      return count > 1 ? say("repeated", { sentence: text, count }) : text;
    };
    return h(
      "section.revealed",
      { key: reveal.to, "aria-label": say("revealed") },
      h("h3", {}, say("revealed")),
      h("button.quiet", { "aria-label": say("dismiss"), onclick: dismiss }, "×"),
      h(
        "p",
        {},
        [...new Set(texts)].map((text) => [h("span", {}, counted(text)), " "]),
      ),
    );
  }

  /** The latest of the first `told` lines, or all of them. */
  list(most = Infinity, told = this.lines.length) {
    const from = Math.max(told - most, 0);
    const items = this.lines
      .slice(from, told)
      .map((line, at) => h("li", { key: from + at, class: `told-${line.kind}` }, line.text));
    return h("ol.story", {}, items);
  }
}
