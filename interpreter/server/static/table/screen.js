// One seat's screen: it takes pictures from the server, draws them, and sends what the player chooses.

import { h, notice, update } from "../dom.js";
import { LANGUAGE, say } from "../say.js";
import { Socket } from "../socket.js";
import { Attention } from "./attention.js";
import { chain } from "./chain.js";
import { Controls } from "./controls.js";
import { dock } from "./dock.js";
import { Drafts } from "./drafts.js";
import { felt } from "./felt.js";
import { Fitting } from "./fitting.js";
import { Flights } from "./flights.js";
import { languages } from "./language.js";
import { Legend } from "./legend.js";
import { Reader } from "./reader.js";
import { Replay } from "./replay.js";
import { Story } from "./story.js";
import { TapGuard } from "./taps.js";

const LINES_BESIDE = 60;
const REFUSAL_STAYS = 6000;
const REACTION = 250;

export class TableScreen {
  constructor(token) {
    document.documentElement.lang = LANGUAGE;
    const changed = () => this.draw();
    this.reader = new Reader(changed);
    this.parts = {
      bar: h("header.bar"),
      felt: h("main.felt"),
      reader: this.reader.element,
      talk: h("aside.talk"),
      dock: h("section.dock", { "aria-label": say("your_move"), tabindex: -1 }),
    };
    this.element = h(".screen", { onkeydown: (event) => this.key(event) }, notice(say("coming"), ""));
    this.guard = new TapGuard(this.element);
    this.replay = new Replay(changed);
    this.attention = new Attention();
    this.element.addEventListener("click", (event) => this.clicked(event), { capture: true });
    this.styles = h("link", { rel: "stylesheet" });
    this.styles.onload = () => this.draw(true);
    this.fitting = new Fitting(this.parts.felt);
    this.sizes = new ResizeObserver((entries) =>
      entries.some(({ target }) => target === this.element) ? this.draw(true) : this.fitting.fit(false, true),
    );
    this.sizes.observe(this.element);
    this.sizes.observe(this.parts.felt);
    this.socket = new Socket(token, {
      frame: (frame) => (frame.type === "seat" ? this.seated(frame) : this.pictured(frame)),
      down: (reason) => this.lost(reason),
      ended: (reason) => this.end(reason),
    });
  }

  seated({ legend, table, you }) {
    if (table === this.table) return;
    // The first game at this link, or a new one that has taken it over.
    this.reader.close();
    this.replay.skip();
    Object.assign(this, {
      legend: new Legend(legend),
      table,
      controls: null,
      story: new Story(() => this.draw()),
      drafts: new Drafts(table, you),
      flights: new Flights(this.element),
    });
    for (const part of Object.values(this.parts)) part.replaceChildren();
    this.styles.href = `/tables/${table}/cards.css`;
  }

  pictured(picture) {
    const before = this.controls?.picture;
    if (!before) this.element.replaceChildren(this.styles, h(".layout", {}, Object.values(this.parts)));
    this.story.add(picture.story, picture.told);
    this.drafts.review(picture);
    // There is no time to watch the past while answers are open.
    if (!before || this.offline || picture.view.question?.kind === "answers") this.replay.skip();
    else this.replay.add(before, picture);
    // A half-made choice lasts for as long as the question does, whoever else comes, goes or finishes.
    const same = before?.ticket === picture.ticket && before.moves.length === picture.moves.length;
    if (same) this.controls.picture = picture;
    else this.takeUp(picture);
    this.offline = null;
    this.called = this.attention.notice(picture);
    const buttons = this.parts.dock.querySelector(".actions")?.textContent;
    this.draw(before?.view.turn !== picture.view.turn);
    if (same || !before) return;
    const asked = this.parts.dock.querySelector(".prompt.asked");
    if (asked || buttons !== this.parts.dock.querySelector(".actions").textContent) this.guard.unsettle();
    const { activeElement } = document;
    const within = this.element.contains(activeElement) && activeElement.matches(":focus-visible");
    if (asked && (within || (this.byKeyboard && activeElement === document.body))) this.focusChoice();
  }

  takeUp(picture) {
    const old = this.controls;
    this.controls = new Controls(picture, this.legend, this.requests(picture.ticket), this.drafts);
    if (old) this.controls.carryOn(old);
  }

  /** Every request names the choice that it was made at, so the server can refuse one that comes late. */
  requests(ticket) {
    const ask = (type, fields) => this.socket.ask(type, { ticket, ...fields });
    let sent = false;
    const send = async (moves) => {
      if (sent) return true;
      sent = !this.controls.picture.pause;
      this.refusal = null;
      try {
        return Boolean(await ask("move", { moves }));
      } catch (refusal) {
        this.refuse(refusal.message);
        return (sent = false);
      }
    };
    const quietly = (refusal) => void (refusal.stale || this.refuse(refusal.message));
    return {
      send,
      draft: (moves) => ask("draft", { moves }).catch(quietly),
      why: async (card, zone) => {
        const asked = Date.now();
        const reply = await ask("why", { card, zone }).catch(() => null);
        // A reason takes room, so one that comes late moves buttons at which a finger may be aimed.
        const moves = Object.keys(reply?.reasons ?? {}).length > 0 && !this.controls?.answering;
        if (moves && Date.now() - asked > REACTION) this.guard.unsettle();
        return reply;
      },
      think: () => ask("time").catch(quietly),
      changed: () => this.draw(),
      // The picture that made a draft late may have come before the refusal, and found no picks to keep.
      refused: () => {
        if (this.controls && this.controls.picture.ticket !== ticket) this.takeUp(this.controls.picture);
        this.draw();
      },
    };
  }

  refuse(words) {
    this.refusal = this.socket.ready ? words : null;
    clearTimeout(this.refusing);
    if (words) this.refusing = setTimeout(() => this.refuse(null), REFUSAL_STAYS);
    this.draw();
  }

  lost(reason) {
    this.offline = reason ? say("connection_closed", { reason }) : say("connection_lost");
    if (this.controls) this.draw();
    else update(this.element, notice(say("coming"), this.offline));
  }

  end(reason) {
    this.close();
    this.element.replaceChildren(notice(say("no_table"), reason));
  }

  close() {
    this.controls = null;
    this.socket.close();
    this.sizes.disconnect();
    this.replay.skip();
  }

  clicked(event) {
    this.byKeyboard = event.detail === 0;
    this.attention.allowSound();
    if (event.target.closest(".felt, .dock") && this.replay.skip()) setTimeout(() => this.draw());
    // A move is begun with the table in sight.
    if (event.target.closest(".row, .actions") && !this.controls?.picking)
      setTimeout(() => this.reader.close());
  }

  key(event) {
    this.byKeyboard = true;
    if (event.key !== "Escape") return;
    if (this.reader.shown) this.reader.close();
    else this.controls?.back();
  }

  bar() {
    const { view, trouble } = this.controls.picture;
    const { reader, attention } = this;
    const story = () => h(".scroll", { tabindex: 0 }, this.story.list());
    const rules = () => [
      languages(),
      h("iframe", {
        src: `/tables/${this.table}/rulebook.html?lang=${LANGUAGE}`,
        title: say("rules_title"),
        sandbox: "allow-same-origin",
      }),
    ];
    const chime = () => {
      attention.toggleChime();
      this.draw();
    };
    const call = this.called && say(view.current === view.you && view.turn > 0 ? "your_turn" : "your_move");
    const alerts = this.offline
      ? [this.offline]
      : [this.refusal?.includes(trouble) ? null : trouble, this.refusal];
    return [
      h("h1", {}, call || this.legend.title),
      h("span.muted", {}, view.turn ? say("turn", { number: view.turn }) : say("set_up")),
      h(
        "button.quiet.chime",
        {
          "aria-label": say("chime"),
          title: say("chime"),
          "aria-pressed": String(attention.chiming),
          onclick: chime,
        },
        attention.chiming ? "🔔" : "🔕",
      ),
      h(
        "button.quiet",
        { key: "story", onclick: () => reader.open(say("story_title"), story, "tall") },
        say("story"),
      ),
      h(
        "button.quiet",
        { key: "rules", onclick: () => reader.open(say("rules_title"), rules, "tall") },
        say("rules"),
      ),
      alerts.map((words) => words && h("p.alert", { role: "alert" }, words)),
    ];
  }

  draw(afresh = false) {
    const { controls, parts, story, legend, reader } = this;
    if (!controls) return;
    const focused = this.element.contains(document.activeElement) && document.activeElement;
    const { past } = this.replay;
    const shown = past ? new Controls(past, legend, {}, this.drafts) : controls;
    const fly = this.flights.prepare(shown.picture.view.zones, legend);
    const [stack, revealed] = [!past && chain(controls), story.revealed()];
    const news = h(".scroll.news", { role: "log" }, story.list(LINES_BESIDE, shown.picture.told));
    update(parts.bar, this.bar());
    update(parts.felt, felt({ controls: shown, arrivals: this.flights.arrivals, live: this }));
    update(parts.talk, stack || revealed, news);
    update(parts.dock, dock(this));
    reader.refresh();
    parts.felt.inert = Boolean(reader.shown);
    this.element.dataset.ticket = controls.picture.ticket;
    this.element.classList.toggle("called", this.called);
    this.element.classList.toggle("summoned", this.attention.called);
    this.element.classList.toggle("replaying", Boolean(past));
    this.element.classList.toggle("reading", Boolean(reader.shown));
    this.fitting.fit(afresh, stack || past || reader.shown || controls.choosing.begun);
    if (!reader.shown) fly();

    document.title = `${this.called ? "▶ " : ""}${controls.picture.view.you} · ${legend.title}`;
    this.follow(focused);
  }

  /** Keeps the keyboard with the choice: on to its next step, and back to the cards after a move. */
  follow(focused) {
    const { step, begun, staged } = this.controls.choosing;
    const stepped = (staged ?? (begun && step)) && (staged ?? step) !== this.step;
    this.step = staged ?? step;
    if (this.byKeyboard && focused && (stepped || !focused.isConnected)) this.focusChoice();
  }

  /** It never rests on a card that cannot be chosen while something else can. */
  focusChoice() {
    const { dock } = this.parts;
    const { begun, staged } = this.controls.choosing;
    const [card, button] = [".slot.lit", ".actions button:enabled"];
    const next = begun || staged ? [".actions .primary:enabled", button, card] : [card, button, ".slot"];
    (next.map((selector) => dock.querySelector(selector)).find(Boolean) ?? (begun ? null : dock))?.focus();
  }
}
