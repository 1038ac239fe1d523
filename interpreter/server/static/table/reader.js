// Something to read, laid over the felt. It is not modal, so a question is never hidden or out of reach.

import { h, update } from "../dom.js";
import { say } from "../say.js";

export class Reader {
  constructor(changed) {
    Object.assign(this, {
      changed,
      element: h("section.reader", { role: "dialog", hidden: true }),
      shown: null,
    });
  }

  /** `draw` gives the contents, and is called again whenever the screen is drawn. */
  open(title, draw, kind = "") {
    this.opener = this.shown ? this.opener : document.activeElement;
    this.shown = { title, draw, kind };
    this.element.replaceChildren();
    this.changed();
    this.element.querySelector("button").focus();
  }

  close() {
    if (!this.shown) return;
    const focused = this.element.contains(document.activeElement);
    this.shown = null;
    this.changed();
    if (focused) this.opener?.focus();
  }

  refresh() {
    const { element, shown } = this;
    element.hidden = !shown;
    element.ariaLabel = shown?.title ?? null;
    const close = h("button.quiet", { onclick: () => this.close() }, say("close"));
    update(
      element,
      shown && [
        h("header", {}, h("h2", {}, shown.title), close),
        h(".reader-body", { class: shown.kind }, shown.draw()),
      ],
    );
  }
}
