// The workshop: a variant that is checked as it is typed, with panes beside it to start from, read and try.

import { h, update } from "../dom.js";
import { Drafts } from "./drafts.js";
import { Editor } from "./editor.js";
import { adopt } from "./faces.js";
import { openNamed, pickRecipe } from "./forms.js";
import { Hints } from "./hints.js";
import { BrowsePane, ReferencePane, SourcePane } from "./panes.js";
import { problemItem } from "./problems.js";
import { ReviewPane } from "./review.js";
import { Trials } from "./trials.js";

const TYPING = 400;
const REFRESH = 2000;
const ignore = () => {}; // The shell says so when the server is out of reach.

export class Workshop {
  constructor(shell) {
    Object.assign(this, { shell, checked: null, lastSound: null, checking: false, pane: "Try" });
    this.editor = new Editor(shell, () => this.edited());
    this.editor.field.readOnly = true; // Until there is a draft to keep the typing in.
    this.hints = new Hints(this);
    this.drafts = new Drafts(this);
    this.trials = new Trials(this);
    this.panes = {
      Try: this.trials,
      Browse: new BrowsePane(this),
      Review: new ReviewPane(this),
      Reference: new ReferencePane(this),
      Source: new SourcePane(this),
      Table: { element: h(".pane"), draw() {} },
    };
    this.parts = { head: h(".toolbar"), status: h(".results"), tabs: h(".side-tabs", { role: "tablist" }) };
    const { head, status, tabs } = this.parts;
    const { strip, list, tip } = this.hints;
    const panes = Object.values(this.panes).map((pane) => pane.element);
    this.element = h(
      "main.workshop",
      {},
      h(".desk", {}, head, this.editor.element, strip, status),
      h(".side", {}, tabs, panes),
      list,
      tip,
    );
    const refresh = () => shell.view === "workshop" && !document.hidden && this.sync();
    setInterval(refresh, REFRESH);
    addEventListener("focus", refresh);
    addEventListener(
      "beforeunload",
      (event) => this.draft?.unsent && !this.draft.held && event.preventDefault(),
    );
  }

  get draft() {
    return this.drafts.open;
  }

  get name() {
    return this.draft.name;
  }

  get variant() {
    return { name: this.name, text: this.editor.text.toWellFormed(), game: this.shell.lobby.rules.game };
  }

  /** Whether the text loaded when it was last checked. */
  get sound() {
    return Boolean(this.checked?.players);
  }

  /** A request about the text as it is now. */
  async ask(type, fields) {
    const request = { ...this.variant, ...fields };
    if (!this.shell.fits(request)) throw new Error("This is too long for the workshop. Edit it as a file.");
    return this.shell.ask(type, request);
  }

  /** Brings the page and the server up to date with each other. */
  sync() {
    this.syncing ??= (this.draft ? this.drafts.sync() : this.drafts.start())
      .catch(ignore)
      .finally(() => (this.syncing = null));
    return this.syncing;
  }

  async shown() {
    document.title = "Workshop · rulelang";
    await this.sync();
    if (!this.draft) return;
    await this.drafts.followLobby().catch(ignore);
    this.recheck();
  }

  /** Another draft has been opened, or another page has changed this one. */
  opened() {
    if (this.showing !== this.draft)
      Object.assign(this, { showing: this.draft, checked: null, lastSound: null });
    this.editor.text = this.draft.text;
    this.editor.field.readOnly = false;
    this.hints.close();
    this.hints.strip.hidden = true;
    this.recheck();
  }

  edited() {
    this.draft.write(this.editor.text);
    this.recheck();
  }

  /** Lines that a form or a button has made. */
  add(text, gone, muted) {
    this.hints.accepting = true;
    this.editor.append(text, gone, muted);
    this.hints.accepting = false;
    this.show("Try");
    this.trials.body.scrollTo(0, 0);
  }

  recheck() {
    clearTimeout(this.timer);
    if (this.shell.view !== "workshop") return;
    Object.assign(this, { current: false, timer: setTimeout(() => this.check(), this.checked ? TYPING : 0) });
    this.draw();
  }

  /** One check at a time. If the text has changed meanwhile, the answer is dropped and it asks again. */
  async check() {
    if (this.checking) return;
    const { draft, name } = this;
    const { text } = this.editor;
    const findings = this.trials.toReplay();
    this.checking = true;
    const checked = await this.ask("check", { findings: findings.map((each) => each.scenario) }).catch(
      ({ message, problems }) => ({ problems: problems ?? [{ severity: "error", message }], scenarios: [] }),
    );
    this.checking = false;
    if (draft !== this.draft || text !== this.editor.text || name !== this.name) return this.check();
    if (findings.some((each, at) => each !== this.trials.toReplay()[at])) return this.check();
    findings.forEach((each, at) => checked.findings && (each.mended = !checked.findings[at]));
    Object.assign(this, { checked, current: true, lastSound: checked.players ? checked : this.lastSound });
    adopt(checked.css);
    this.editor.mark(checked.problems.filter((problem) => problem.file === this.name));
    this.draw();
  }

  jumpFor({ file, line, column, width }) {
    if (file === this.name) return () => this.editor.jump(line, column, width);
    return file ? () => this.showSource({ file: file.split(/[\\/]/).at(-1), line }) : null;
  }

  show(pane) {
    this.pane = pane;
    this.draw();
  }

  showSource(place) {
    this.show("Source");
    this.panes.Source.show(place);
  }

  /** With its quick fixes, which fit only the text that was checked. */
  problem(problem) {
    const { fixes = [], wish } = problem;
    const disabled = !this.current;
    const fix = (each) =>
      h("button.action", { disabled, onclick: () => this.editor.fix(each) }, each.label.replaceAll("`", ""));
    const near = (each) =>
      h("button.action", { disabled, onclick: () => openNamed(this, each, wish) }, each.title);
    const all = h("button.action", { onclick: () => pickRecipe(this, "card") }, "See the recipes");
    const offers = [
      fixes.map(fix),
      wish?.near.length > 0 && [h("span", {}, "Start from:"), wish.near.map(near)],
      wish?.near.length === 0 && !problem.detail && all,
    ];
    const remedies = offers.flat().some(Boolean) && h(".remedies", {}, offers);
    return problemItem(problem, this.jumpFor(problem), remedies);
  }

  draw() {
    const { checked, current, draft, shell } = this;
    if (!draft) return;
    const saved = draft.trouble ? "not saved" : draft.unsent ? "saving…" : draft.revision ? "saved" : "new";
    update(
      this.parts.head,
      h(
        "button.action.draft-name",
        { "aria-label": `Drafts: ${draft.name}`, onclick: () => this.drafts.show() },
        h("span", {}, draft.name),
        h("small", {}, saved),
        "▾",
      ),
      h("button.action", { onclick: () => pickRecipe(this, "card") }, "New card"),
      h("button.action", { onclick: () => pickRecipe(this, "rule") }, "New rule"),
      h("button.action.wide-only", { onclick: () => this.drafts.download() }, "Download"),
    );
    const clean = current && !checked.problems.length;
    const count = checked?.scenarios.length;
    const passed = count > 0 && (count === 1 ? " The scenario passes." : ` All ${count} scenarios pass.`);
    const dismiss = () => {
      draft.note = null;
      this.draw();
    };
    const held = draft.held ? " This browser keeps the text until it can be saved." : "";
    this.parts.status.setAttribute("aria-busy", String(!current));
    update(
      this.parts.status,
      draft.trouble && h("p.problem.error", { role: "alert" }, `Not saved. ${draft.trouble}${held}`),
      draft.note &&
        h("p.advice", { role: "alert" }, draft.note, " ", h("button.place", { onclick: dismiss }, "OK")),
      clean
        ? h("p.clean", { role: "status" }, "✓ No errors or warnings.", passed)
        : !checked?.problems.length && h("p.muted", {}, "Checking…"),
      checked?.problems.length > 0 &&
        h(
          "ul.problems",
          { role: "status" },
          checked.problems.map((each) => this.problem(each)),
        ),
    );
    const names = Object.keys(this.panes).filter((name) => name !== "Table" || shell.tableFitsBeside);
    if (!names.includes(this.pane)) this.pane = names[0];
    const tab = (name) =>
      h(
        "button.tab",
        {
          key: name,
          role: "tab",
          "aria-selected": String(name === this.pane),
          onclick: () => this.show(name),
        },
        name,
      );
    update(this.parts.tabs, names.map(tab));
    this.element.dataset.pane = this.pane;
    for (const [name, pane] of Object.entries(this.panes)) pane.element.hidden = name !== this.pane;
    this.panes[this.pane].draw();
  }
}
