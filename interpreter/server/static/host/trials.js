// Ways to try the workshop's variant: see its cards, deal it, start from one of its scenarios, or fuzz it.

import { h, sheet, toast, update } from "../dom.js";
import { kept } from "../kept.js";
import { plural } from "../words.js";
import { build } from "./faces.js";
import { problemItem } from "./problems.js";
import { freeName } from "./seats.js";

const FUZZ_SECONDS = [10, 3, 30, 60];
const BOT = "greedy"; // It need not learn the rules first.

export class Trials {
  constructor(workshop) {
    Object.assign(this, {
      workshop,
      shell: workshop.shell,
      count: 2,
      everySeat: false,
      seconds: FUZZ_SECONDS[0],
      body: h(".pane-body"),
    });
    this.element = h(".pane", {}, this.body);
  }

  /** A search and its findings belong to the draft that was searched. */
  get search() {
    return this.workshop.drafts.notes("search");
  }

  toReplay() {
    return this.search.report?.findings.filter((finding) => finding.scenario) ?? [];
  }

  get seatCount() {
    const [fewest, most] = this.workshop.checked?.players ?? [this.count, this.count];
    return Math.min(Math.max(this.count, fewest), most);
  }

  get names() {
    return Array.from({ length: this.seatCount }).reduce((taken) => [...taken, freeName(taken)], []);
  }

  /** A trial takes the place of the last one. */
  async deal(names, fields = {}, player = names[0]) {
    const { shell } = this;
    const seats = names.map((name) => ({
      name,
      bot: name !== player && !this.everySeat ? BOT : null,
    }));
    try {
      const { variant } = this.workshop;
      const table = await shell.ask("deal", { variant, seats, pause: 0, trial: true, ...fields });
      const people = table.seats.filter((seat) => seat.token);
      const last = kept.forTab.get("trial");
      kept.forTab.set("trial", table.key);
      shell.sit(people.find((seat) => seat.name === player).token, people, table.key);
      if (shell.tableFitsBeside) this.workshop.show("Table");
      shell.go(shell.tableFitsBeside ? "workshop" : "table");
      if (last) shell.ask("close", { table: last }).catch(() => {});
    } catch (refusal) {
      toast(refusal.message);
    }
  }

  async tryCard(card) {
    const { workshop, names } = this;
    Object.assign(this, { dealing: card, untried: null });
    workshop.draw();
    try {
      const { scenario, player } = await workshop.ask("position", { card, players: names });
      await this.deal(names, { position: scenario }, player);
    } catch ({ message }) {
      this.untried = { card, message, text: workshop.editor.text };
    }
    this.dealing = null;
    workshop.draw();
  }

  /** Asks for a title, and adds what was played at a trial to the text. */
  keep(table) {
    const form = { title: "", problem: null };
    const add = async () => {
      if (form.adding) return;
      form.adding = true;
      try {
        const { text } = await this.shell.ask("keep", {
          table,
          title: form.title.trim() || "as it was played",
        });
        panel.close();
        this.shell.go("workshop");
        await this.workshop.sync();
        this.workshop.add(text);
      } catch ({ message }) {
        Object.assign(form, { problem: message, adding: false });
        panel.refresh();
      }
    };
    const title = { value: "", oninput: (event) => (form.title = event.target.value) };
    title.onkeydown = (event) => void (event.key === "Enter" && add());
    const draw = () => [
      h("p.muted", {}, "It is played again after every edit, and tells you if the outcome ever changes."),
      h("label.blank.text", {}, h("span", {}, "What it shows"), h("input", { ...title, value: form.title })),
      form.problem && h("p.problem.error", { role: "alert" }, form.problem),
      h("button.action.primary.big", { onclick: add }, "Add to my rules"),
    ];
    const panel = sheet("Keep as a scenario", draw, "narrow");
  }

  async fuzz() {
    const { workshop, seconds, search } = this;
    Object.assign(search, { running: true, report: null });
    workshop.draw();
    const { text } = workshop.editor;
    const report = await workshop.ask("fuzz", { seconds }).catch(({ message }) => void toast(message));
    Object.assign(search, { running: false, report: report && { ...report, text } });
    if (text === workshop.editor.text) workshop.draw();
    else workshop.recheck();
    this.body.querySelector(".fuzzed")?.scrollIntoView({ block: "nearest" });
  }

  seatSelect() {
    const [fewest, most] = this.workshop.checked?.players ?? [this.count, this.count];
    const counts = Array.from({ length: most - fewest + 1 }, (_, more) => fewest + more);
    return this.number("Seats", "count", this.seatCount, counts, (seats) => plural(seats, "seat"));
  }

  number(label, name, value, values, words) {
    const onchange = (event) => {
      this[name] = Number(event.target.value);
      this.workshop.draw();
    };
    return h(
      "select",
      { key: name, "aria-label": label, value, onchange },
      values.map((each) => h("option", { value: each }, words(each))),
    );
  }

  /** `checked` is the server's last word on the variant. */
  buttons(checked) {
    const { shell, workshop } = this;
    const { running } = this.search;
    const disabled = !checked?.players;
    const toLobby = async () => {
      const { draft } = workshop;
      if (!(await draft.store())) return toast(draft.trouble);
      shell.lobby.rules.choose(shell.lobby.rules.game, draft.name);
      shell.go("lobby");
    };
    const everySeat = {
      type: "checkbox",
      checked: this.everySeat,
      onchange: (event) => (this.everySeat = event.target.checked),
    };
    return h(
      ".toolbar",
      {},
      h("button.action.primary", { disabled, onclick: () => this.deal(this.names) }, "Try it"),
      this.seatSelect(),
      h("label.inline", {}, h("input", everySeat), "I play every seat"),
      h("button.action", { disabled, onclick: toLobby }, "Seat friends"),
      h(
        ".toolbar",
        {},
        h(
          "button.action",
          {
            disabled: disabled || running,
            title: "Bots hunt for a way in which the rules break down.",
            onclick: () => this.fuzz(),
          },
          running ? "Fuzzing…" : "Fuzz",
        ),
        this.number("Time to fuzz for", "seconds", this.seconds, FUZZ_SECONDS, (seconds) => `${seconds} s`),
      ),
    );
  }

  scenario({ title, line, passed, players, moves }, scenario) {
    const start = (label, played) =>
      h("button.action", { onclick: () => this.deal(players, { scenario, played }) }, label);
    return h(
      "li.scenario",
      {},
      h("span.tag", { class: passed ? "good" : "warning" }, passed ? "✓ passes" : "✕ fails"),
      h("button.place", { onclick: () => this.workshop.editor.jump(line) }, title),
      players && start("Start here", false),
      players && passed && moves > 0 && start("After its moves", true),
    );
  }

  finding({ problem, scenario }) {
    const { editor } = this.workshop;
    const item = problemItem(problem, this.workshop.jumpFor(problem));
    if (!scenario) return item;
    const added = editor.text.includes(scenario.trim());
    const add = h(
      "button.action",
      { disabled: added, onclick: () => this.workshop.add(scenario) },
      added ? "Added" : "Add this scenario",
    );
    item.append(h("pre", {}, scenario), add);
    return item;
  }

  card({ name, title, copies, design }) {
    const { dealing, untried, workshop } = this;
    const disabled = !workshop.sound || Boolean(dealing) || !copies;
    const button = { disabled, "aria-description": title, onclick: () => this.tryCard(name) };
    const failed = untried?.card === name && untried.text === workshop.editor.text;
    return h(
      "li.preview",
      { key: name, "data-card": name, class: !workshop.sound && "outdated" },
      build(design),
      h(
        ".preview-words",
        {},
        h("button.action.primary", button, dealing === name ? "Dealing…" : "Try this card"),
        h("small.muted", {}, `${copies} in the game`),
        failed && h("p.problem", { role: "alert" }, untried.message),
      ),
    );
  }

  draw() {
    const { checked, lastSound } = this.workshop;
    const { cards = [], more, changes = [] } = lastSound ?? {};
    const browse = h("button.place", { onclick: () => this.workshop.show("Browse") }, "Browse");
    update(
      this.body,
      checked?.changes?.length === 0 &&
        h(
          "p.advice",
          {},
          "Press New card or New rule, or ",
          browse,
          " the game for something to change. You can also type what you want, in plain English.",
        ),
      cards.length > 0 &&
        h(
          "ul.previews",
          {},
          cards.map((card) => this.card(card)),
        ),
      more > 0 && h("p.muted", {}, `And ${plural(more, "more card")}.`),
      this.buttons(checked),
      this.results(checked),
      changes.length > 0 &&
        h(
          "section.changes",
          { class: !this.workshop.sound && "outdated" },
          h("h3", {}, "What differs"),
          h(
            "ul",
            {},
            changes.map((line) => h("li", {}, line)),
          ),
        ),
    );
  }

  /** After an edit, only the findings that still happen when they are played again are shown. */
  results(checked) {
    const { report } = this.search;
    const edited = report?.text !== this.workshop.editor.text;
    const left = report?.findings.filter((each) => !edited || (each.scenario && !each.mended));
    const found = left?.length ? plural(left.length, "finding") : "Nothing found";
    return [
      report &&
        h(
          "section.fuzzed",
          { role: "status" },
          (!edited || left.length > 0) &&
            h("h3", {}, `${found} in ${plural(report.games, "game")} and ${plural(report.moves, "move")}`),
          edited && h("p.muted", {}, "The rules have been edited since the search. Fuzz again to be sure."),
          !edited && report.warnings.map((warning) => h("p.advice", {}, warning)),
          h(
            "ul.problems",
            {},
            left.map((finding) => this.finding(finding)),
          ),
        ),
      checked?.scenarios.length > 0 &&
        h(
          "section.scenarios",
          {},
          h("h3", {}, "Scenarios"),
          h(
            "ul",
            {},
            checked.scenarios.map((each, at) => this.scenario(each, at)),
          ),
        ),
    ];
  }
}
