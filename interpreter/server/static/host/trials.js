// Ways to try the workshop's variant: deal it, start from one of its scenarios, or fuzz it.

import { h, toast } from "../dom.js";
import { kept } from "../kept.js";
import { plural } from "../words.js";
import { problemItem } from "./problems.js";
import { freeName } from "./seats.js";

const FUZZ_SECONDS = [10, 3, 30, 60];

export class Trials {
  constructor(workshop) {
    Object.assign(this, {
      workshop,
      shell: workshop.shell,
      count: 2,
      everySeat: false,
      seconds: FUZZ_SECONDS[0],
    });
  }

  /** A trial takes the place of the last one. */
  async deal(names, fields = {}) {
    const { shell } = this;
    const seats = names.map((name, at) => ({
      name,
      bot: at && !this.everySeat ? shell.hello.bots[0] : null,
    }));
    try {
      const table = await shell.ask("deal", { variant: this.workshop.variant, seats, pause: 0, ...fields });
      const people = table.seats.filter((seat) => seat.token);
      const last = kept.forTab.get("trial");
      kept.forTab.set("trial", table.key);
      shell.sit(people[0].token, people);
      shell.go("workshop");
      if (!shell.stage.offsetWidth) shell.go("table"); // There is no room for it beside the workshop.
      if (last) shell.ask("close", { table: last }).catch(() => {});
    } catch (refusal) {
      toast(refusal.message);
    }
  }

  async fuzz() {
    const { workshop, seconds } = this;
    Object.assign(this, { fuzzing: true, report: null });
    workshop.draw();
    const { variant } = workshop;
    const report = await this.shell
      .ask("fuzz", { ...variant, seconds })
      .catch(({ message }) => void toast(message));
    Object.assign(this, { fuzzing: false, report: report && { ...report, text: variant.text } });
    workshop.draw();
  }

  /** `checked` is the server's last word on the variant. */
  buttons(checked) {
    const { shell, workshop } = this;
    const [fewest, most] = checked?.players ?? [this.count, this.count];
    const count = Math.min(Math.max(this.count, fewest), most);
    const disabled = !checked?.players;
    const names = () => Array.from({ length: count }).reduce((taken) => [...taken, freeName(taken)], []);
    const number = (label, name, value, values, words) => {
      const onchange = (event) => {
        this[name] = Number(event.target.value);
        workshop.draw();
      };
      return h(
        "select",
        { key: name, "aria-label": label, value, onchange },
        values.map((each) => h("option", { value: each }, words(each))),
      );
    };
    const toLobby = () => {
      shell.lobby.rules.choose(null, workshop.variant);
      shell.go("lobby");
    };
    const counts = Array.from({ length: most - fewest + 1 }, (_, more) => fewest + more);
    const everySeat = {
      type: "checkbox",
      checked: this.everySeat,
      onchange: (event) => (this.everySeat = event.target.checked),
    };
    return h(
      ".toolbar",
      {},
      h("button.action.primary", { disabled, onclick: () => this.deal(names()) }, "Try it"),
      number("Seats", "count", count, counts, (seats) => plural(seats, "seat")),
      h("label.inline", {}, h("input", everySeat), "I play every seat"),
      h("button.action", { disabled, onclick: toLobby }, "Seat friends"),
      h(
        "button.action",
        { disabled: disabled || this.fuzzing, onclick: () => this.fuzz() },
        this.fuzzing ? "Fuzzing…" : "Fuzz",
      ),
      number("Time to fuzz for", "seconds", this.seconds, FUZZ_SECONDS, (seconds) => `${seconds} s`),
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
      { disabled: added, onclick: () => editor.append(scenario) },
      added ? "Added" : "Add this scenario",
    );
    item.append(h("pre", {}, scenario), add);
    return item;
  }

  results(checked) {
    const { report } = this;
    const found = report?.findings.length ? plural(report.findings.length, "finding") : "Nothing found";
    return [
      report &&
        h(
          "section.fuzzed",
          { role: "status" },
          h("h3", {}, `${found} in ${plural(report.games, "game")} and ${plural(report.moves, "move")}`),
          report.text !== this.workshop.editor.text && h("p.muted", {}, "The rules have been edited since."),
          report.warnings.map((warning) => h("p.advice", {}, warning)),
          h(
            "ul.problems",
            {},
            report.findings.map((finding) => this.finding(finding)),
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
