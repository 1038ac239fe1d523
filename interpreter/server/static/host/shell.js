// The host's page: the lobby, the workshop, and the table at which the host sits.

import { h, notice, update } from "../dom.js";
import { kept } from "../kept.js";
import { Socket } from "../socket.js";
import { TableScreen } from "../table/screen.js";
import { Lobby } from "./lobby.js";
import { Workshop } from "./workshop.js";

const VIEWS = { lobby: "Lobby", workshop: "Workshop", table: "Table" };
const WIDE = matchMedia("(min-width: 900px)");

export class HostShell {
  constructor(token) {
    this.element = h(".shell", {}, notice("Opening the lobby…", ""));
    this.nav = h("nav.tabs", { "aria-label": "The host's pages" });
    this.stage = h(".stage");
    WIDE.addEventListener("change", () => this.lobby && this.go(this.view));
    this.socket = new Socket(token, {
      frame: (frame) => (frame.type === "progress" ? this.onProgress?.(frame) : this.greeted(frame)),
      down: (reason) => this.lost(`${reason || "The server cannot be reached."} Trying again…`),
      ended: () => {
        kept.forTab.set("host", null);
        this.element.replaceChildren(
          notice("Not the host's link", "Open the one that rulelang serve printed in the terminal."),
        );
      },
    });
  }

  ask(type, fields) {
    return this.socket.ask(type, fields);
  }

  /** Whether the server would take a message with this in it. */
  fits(fields) {
    return new Blob([JSON.stringify(fields)]).size < this.hello.limits.bytes * 0.99;
  }

  get tableFitsBeside() {
    return Boolean(this.sitting) && WIDE.matches;
  }

  greeted(hello) {
    Object.assign(this, { hello, offline: null });
    if (!this.lobby) {
      Object.assign(this, { lobby: new Lobby(this), workshop: new Workshop(this) });
      this.panes = h(".panes", {}, this.lobby.element, this.workshop.element, this.stage);
      this.element.replaceChildren(this.nav, this.panes);
      const { view, sitting } = kept.forTab.get("shell") ?? {};
      if (sitting) this.sit(sitting.token, sitting.seats, sitting.trial);
      this.view = view ?? "lobby";
    }
    this.go(this.view);
    this.workshop.sync();
  }

  lost(words) {
    this.offline = words;
    if (this.lobby) this.draw();
    else update(this.element, notice("Opening the lobby…", words));
  }

  /** The table stays connected behind the other pages. With `seats`, the host can move from one to another. */
  sit(token, seats = [], trial = null) {
    this.screen?.close();
    this.sitting = token && { token, seats, trial };
    this.screen = token && new TableScreen(token);
    this.stage.replaceChildren(...(token ? [this.screen.element] : []));
  }

  leave(table) {
    if (table.seats.some((seat) => seat.token === this.sitting?.token)) this.sit(null);
    this.go(this.view);
  }

  go(view) {
    this.view = view === "table" && !this.sitting ? "lobby" : view;
    kept.forTab.set("shell", { view: this.view, sitting: this.sitting });
    this.draw();
    if (this.view !== "table") this[this.view].shown();
  }

  draw() {
    const { view, sitting } = this;
    const tab = ([name, title]) =>
      h(
        "button.tab",
        { key: name, "aria-current": view === name && "page", onclick: () => this.go(name) },
        title,
      );
    const change = (event) => {
      this.sit(event.target.value, sitting.seats, sitting.trial);
      this.go(view);
    };
    const seats = sitting?.seats.map((seat) => h("option", { value: seat.token }, seat.name));
    update(
      this.nav,
      h("b.brand", {}, "rulelang"),
      Object.entries(VIEWS)
        .filter(([name]) => name !== "table" || sitting)
        .map(tab),
      view !== "lobby" &&
        seats?.length > 1 &&
        h("select", { "aria-label": "Your seat", value: sitting.token, onchange: change }, seats),
      view !== "lobby" &&
        sitting?.trial &&
        h(
          "button.action.keep",
          { "aria-label": "Keep as a scenario", onclick: () => this.workshop.trials.keep(sitting.trial) },
          "Keep",
          h("span.wide-only", {}, "as a scenario"),
        ),
      this.offline && h("p.alert", { role: "alert" }, this.offline),
    );
    this.element.dataset.view = view;
    const holder = view === "workshop" ? this.workshop.panes.Table.element : this.panes;
    if (this.stage.parentNode !== holder) holder.append(this.stage);
  }
}
