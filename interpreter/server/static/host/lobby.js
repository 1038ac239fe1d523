// The lobby: the open tables, and the form that deals a new one.

import { h, update } from "../dom.js";
import { Refusal } from "../socket.js";
import { problemList } from "./problems.js";
import { RulesForm } from "./rules.js";
import { SeatsForm } from "./seats.js";
import { TableList } from "./tables.js";

const REFRESH = 2000;
const ignore = () => {}; // The shell says so when the server is out of reach.

export class Lobby {
  constructor(shell) {
    const draw = () => this.draw();
    const edited = () => {
      this.problems = [];
      this.draw();
    };
    Object.assign(this, { shell, element: h("main.lobby"), problems: [], dealing: false, keepLinks: true });
    this.rules = new RulesForm(shell, edited);
    this.seats = new SeatsForm(shell.hello, edited);
    this.tables = new TableList(shell, draw);
    addEventListener("focus", () => shell.view === "lobby" && this.rules.draft && this.rules.check());
    setInterval(
      () => shell.view === "lobby" && !document.hidden && this.tables.refresh().catch(ignore),
      REFRESH,
    );
  }

  async shown() {
    document.title = "Lobby · rulelang";
    this.loading = true; // Until the rules are read again, a tap on the button could be lost.
    this.draw();
    try {
      await this.shell.workshop.draft?.save();
      await Promise.all([this.tables.refresh(), this.rules.load()]).catch(ignore);
    } finally {
      this.loading = false;
      this.draw();
    }
  }

  /** The newest finished table at which one of the same people sat. */
  get lastTable() {
    const names = this.seats.request.seats.filter((seat) => !seat.bot).map((seat) => seat.name.trim());
    return this.tables.tables.find(
      ({ over, seats }) => over && seats.some((seat) => seat.token && names.includes(seat.name)),
    );
  }

  async deal() {
    const { shell } = this;
    Object.assign(this, { dealing: true, problems: [] });
    this.draw();
    try {
      const { draft } = shell.workshop;
      if (draft && draft.name === this.rules.draft && !(await draft.save()))
        throw new Refusal({ error: draft.trouble });
      const replaces = this.keepLinks ? this.lastTable?.key : null;
      const table = await shell.ask("deal", { ...this.rules.request, ...this.seats.request, replaces });
      const people = table.seats.filter((seat) => seat.token);
      this.tables.open = table.key;
      await this.tables.refresh();
      this.element.scrollTo(0, 0);
      if (people.length === 1) {
        shell.sit(people[0].token);
        shell.go("table");
      }
    } catch (refusal) {
      this.problems = refusal.problems;
    }
    this.dealing = false;
    this.draw();
  }

  draw() {
    const { rules, seats } = this;
    const deal = { disabled: this.loading || this.dealing || !rules.sound, onclick: () => this.deal() };
    const last = this.lastTable;
    const keep = {
      type: "checkbox",
      checked: this.keepLinks,
      onchange: (event) => (this.keepLinks = event.target.checked),
    };
    update(
      this.element,
      h(
        ".columns",
        {},
        this.tables.draw(),
        h("section.panel", { key: "rules" }, h("h2", {}, "A new game"), rules.draw()),
        h(
          "section.panel",
          { key: "seats" },
          h("h2", {}, "Seats"),
          h("p.muted", {}, "The first seat begins. A name has no spaces, as in Mary-Ann."),
          seats.draw(rules.preview.players),
          last &&
            h(
              "label.option",
              {},
              h("input", keep),
              h(
                "span",
                {},
                h("b", {}, "Keep the players' links"),
                h("small", {}, `This game takes the place of the finished ${last.title}.`),
              ),
            ),
          rules.obstacle && h("p.muted", {}, rules.obstacle),
          problemList(this.problems),
          h("button.action.primary.big", deal, this.dealing ? "Dealing…" : "Deal the cards"),
        ),
      ),
    );
  }
}
