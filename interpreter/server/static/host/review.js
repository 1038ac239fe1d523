// The pane that judges the variant, and prints its rulebook and its cards.

import { h, sheet, toast, update } from "../dom.js";
import { prose } from "./problems.js";

const LENGTHS = [
  [60, "1 minute"],
  [20, "20 seconds"],
  [180, "3 minutes"],
  [600, "10 minutes"],
];

/** A page that the server has made, in a sheet from which it can be printed. */
function showPage(title, link) {
  const frame = h("iframe", { src: link, title, sandbox: "allow-same-origin allow-modals" });
  const print = h("button.action.primary", { onclick: () => frame.contentWindow.print() }, "Print");
  const tab = h("a.action", { href: link, target: "_blank" }, "Open in a tab");
  sheet(title, () => [h(".toolbar", {}, print, tab), frame], "tall");
}

export class ReviewPane {
  constructor(workshop) {
    Object.assign(this, {
      workshop,
      paper: "a4",
      seconds: LENGTHS[0][0],
      running: null,
      body: h(".pane-body"),
    });
    this.element = h(".pane", {}, this.body);
  }

  async review() {
    const { workshop, seconds } = this;
    const { shell } = workshop;
    const notes = workshop.drafts.notes("review");
    const { text } = workshop.editor;
    this.running = { name: workshop.name, doing: "starting", done: 0 };
    shell.onProgress = ({ doing, done }) => {
      Object.assign(this.running, { doing, done });
      this.draw();
    };
    Object.assign(notes, { found: null, problem: null, text });
    this.draw();
    try {
      notes.found = await workshop.ask("review", { seconds, players: workshop.trials.seatCount });
    } catch ({ message }) {
      notes.problem = message;
    }
    this.running = shell.onProgress = null;
    this.draw();
  }

  controls() {
    const { running, workshop } = this;
    if (running) {
      const stop = () => {
        running.stopping = true;
        workshop.shell.ask("stop_review").catch(({ message }) => toast(message));
        this.draw();
      };
      const words = running.stopping || running.done > 0.97 ? "drawing the plots" : running.doing;
      return h(
        ".reviewing",
        {},
        h("p", { role: "status" }, `Reviewing ${running.name}: ${words}…`),
        h("progress", { "aria-label": "Review", value: running.done }),
        h("button.action", { disabled: running.stopping, onclick: stop }, "Stop"),
      );
    }
    const lengths = LENGTHS.map(([seconds, words]) => h("option", { value: seconds }, words));
    const onchange = (event) => (this.seconds = Number(event.target.value));
    return h(
      ".toolbar",
      {},
      h("button.action.primary", { disabled: !workshop.sound, onclick: () => this.review() }, "Review"),
      h("select", { "aria-label": "Time to review for", value: this.seconds, onchange }, lengths),
      workshop.trials.seatSelect(),
    );
  }

  verdict({ found, problem, text }) {
    if (problem) return h("p.problem.error", { role: "alert" }, prose(problem));
    if (!found)
      return h(
        "p.muted",
        {},
        "Bots learn your rules and play them, to find what is broken, too strong or unfair.",
      );
    const edited = text !== this.workshop.editor.text;
    const part = ({ title, points }, at) =>
      h(
        "section.changes.verdict",
        { class: [edited && "outdated", at === 0 && found.flags.length > 0 && "problem"] },
        h("h3", {}, title),
        h(
          "ul",
          {},
          points.map((point) => h("li", {}, prose(point))),
        ),
        at === 0 && found.flags.map(({ detail }) => detail && h("pre", {}, detail)),
      );
    const whole = () => showPage("Review", found.link);
    return [
      edited && h("p.advice", {}, "The rules have been edited since. Review them again to be sure."),
      found.verdict.map(part),
      h("small.muted", {}, found.headline),
      found.plots.map(({ address, description }) => h("img.plot", { src: address, alt: description })),
      h("button.action", { onclick: whole }, "All the figures"),
    ];
  }

  async print(what, title) {
    const reply = await this.workshop
      .ask("print", { what, paper: this.paper })
      .catch(({ message }) => void toast(message));
    if (reply) showPage(title, reply.link);
  }

  printing(disabled) {
    const papers = [h("option", { value: "a4" }, "A4"), h("option", { value: "letter" }, "Letter")];
    const onchange = (event) => (this.paper = event.target.value);
    return h(
      "section.printing",
      {},
      h("h3", {}, "Print"),
      h(
        ".toolbar",
        {},
        h("button.action", { disabled, onclick: () => this.print("rulebook", "Rulebook") }, "The rulebook"),
        h("button.action", { disabled, onclick: () => this.print("cards", "Cards") }, "The changed cards"),
        h("select", { "aria-label": "Paper", value: this.paper, onchange }, papers),
      ),
    );
  }

  draw() {
    const notes = this.workshop.drafts.notes("review");
    update(this.body, this.controls(), this.verdict(notes), this.printing(!this.workshop.sound));
  }
}
