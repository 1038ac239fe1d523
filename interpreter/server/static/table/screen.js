// One seat's screen: it takes pictures from the server, draws them, and sends what the player chooses.

import { h, notice, sheet, toast, update } from "../dom.js";
import { Socket } from "../socket.js";
import { chain } from "./chain.js";
import { Controls } from "./controls.js";
import { dock } from "./dock.js";
import { felt } from "./felt.js";
import { Fitting } from "./fitting.js";
import { Legend } from "./legend.js";
import { Story } from "./story.js";

const LINES_BESIDE = 60;

export class TableScreen {
  constructor(token) {
    this.parts = {
      bar: h("header.bar"),
      felt: h("main.felt"),
      talk: h("aside.talk"),
      dock: h("section.dock", { "aria-label": "Your move", tabindex: -1 }),
    };
    this.element = h(
      ".screen",
      { onkeydown: (event) => this.key(event) },
      notice("Coming to the table…", ""),
    );
    this.element.addEventListener("click", (event) => this.dropEcho(event), { capture: true });
    this.styles = h("link", { rel: "stylesheet" });
    this.styles.onload = () => this.draw(true);
    this.fitting = new Fitting(this.parts.felt);
    this.sizes = new ResizeObserver(() => this.draw(true));
    this.sizes.observe(this.element);
    this.socket = new Socket(token, {
      frame: (frame) => (frame.type === "seat" ? this.seated(frame) : this.pictured(frame)),
      down: (reason) => this.lost(reason),
      ended: (reason) => this.end(reason),
    });
  }

  seated({ legend, table }) {
    if (table === this.table) return;
    // The first game at this link, or a new one that has taken it over.
    this.panel?.close();
    Object.assign(this, {
      legend: new Legend(legend),
      table,
      controls: null,
      story: new Story(() => this.draw()),
    });
    for (const part of Object.values(this.parts)) part.replaceChildren();
    this.styles.href = `/tables/${table}/cards.css`;
  }

  pictured(picture) {
    const before = this.controls?.picture;
    if (!before) this.element.replaceChildren(this.styles, h(".layout", {}, Object.values(this.parts)));
    this.story.add(picture.story, picture.told);
    // A half-made choice lasts for as long as the question does, whoever else comes, goes or finishes.
    if (before?.ticket === picture.ticket && before.moves.length === picture.moves.length) {
      this.controls.picture = picture;
    } else {
      const old = this.controls;
      this.controls = new Controls(picture, this.legend, this.requests(picture.ticket));
      if (old) this.controls.carryOn(old);
    }
    this.offline = null;
    this.draw(before?.view.turn !== picture.view.turn);
  }

  /** Every request names the choice that it was made at, so the server can refuse one that comes late. */
  requests(ticket) {
    const ask = (type, moves) => this.socket.ask(type, { ticket, moves });
    let sent = false;
    const send = async (moves) => {
      if (sent) return;
      sent = !this.controls.picture.pause;
      await ask("move", moves).catch((refusal) => {
        sent = false;
        toast(refusal.message);
      });
    };
    const quietly = (refusal) => void (refusal.stale || toast(refusal.message));
    return {
      send,
      draft: (moves) => ask("draft", moves).catch(quietly),
      think: () => ask("time").catch(quietly),
      changed: () => this.draw(),
    };
  }

  lost(reason) {
    this.offline = `${reason || "The connection is lost."} Trying again… The game is saved.`;
    if (this.controls) this.draw();
    else update(this.element, notice("Coming to the table…", this.offline));
  }

  end(reason) {
    this.close();
    this.element.replaceChildren(notice("No table here", reason));
  }

  close() {
    this.controls = null;
    this.socket.close();
    this.sizes.disconnect();
    this.panel?.close();
  }

  /** A sheet that is kept up to date. */
  show(panel) {
    return (this.panel = panel);
  }

  /** The second half of a double click must not land on the next question, which may have come by then. */
  dropEcho(event) {
    const { ticket } = this.element.dataset;
    if (event.detail === 2 && ticket !== this.clickedAt && event.target.closest(".action"))
      event.stopPropagation();
    this.clickedAt = ticket;
  }

  key(event) {
    if (event.key === "Escape") this.controls?.back();
  }

  bar() {
    const { view } = this.controls.picture;
    const story = () =>
      this.show(sheet("The story so far", () => h(".scroll", { tabindex: 0 }, this.story.list()), "tall"));
    const page = () =>
      h("iframe", {
        src: `/tables/${this.table}/rulebook.html`,
        title: "Rulebook",
        sandbox: "allow-same-origin",
      });
    return [
      h("h1", {}, this.legend.title),
      h("span.muted", {}, view.turn ? `Turn ${view.turn}` : "Set-up"),
      h("button.quiet", { onclick: story }, "Story"),
      h("button.quiet", { onclick: () => sheet("Rulebook", page, "tall") }, "Rules"),
    ];
  }

  draw(afresh = false) {
    const { controls, parts, story } = this;
    if (!controls) return;
    const focused = this.element.contains(document.activeElement) && document.activeElement;
    const byKeyboard = focused && focused.matches(":focus-visible");
    const [stack, revealed] = [chain(controls), story.revealed()];
    const alert = this.offline ?? controls.picture.trouble;
    update(parts.bar, this.bar(), alert && h("p.alert", { role: "alert" }, alert));
    update(parts.felt, felt(this));
    update(parts.talk, stack, revealed, h(".scroll.news", { role: "log" }, story.list(LINES_BESIDE)));
    update(parts.dock, dock(controls));
    this.panel?.refresh();
    this.element.dataset.ticket = controls.picture.ticket;
    this.fitting.fit(afresh, !afresh && (stack || controls.choosing.begun));

    const { view, pause } = controls.picture;
    const asked = !pause && view.question?.waiting.includes(view.you);
    document.title = `${asked ? "▶ " : ""}${view.you} · ${this.legend.title}`;
    this.follow(byKeyboard, focused);
  }

  /** Keeps the keyboard with the choice: on to its next step, and back to the cards after a move. */
  follow(byKeyboard, focused) {
    const { dock } = this.parts;
    const { step, begun } = this.controls.choosing;
    const stepped = begun && step !== this.step;
    this.step = step;
    if (!byKeyboard || (focused.isConnected && !stepped)) return;
    const next = begun ? [".actions button", ".slot.lit"] : [".slot.lit", ".actions button:enabled", ".slot"];
    (next.map((selector) => dock.querySelector(selector)).find(Boolean) ?? (begun ? null : dock))?.focus();
  }
}
