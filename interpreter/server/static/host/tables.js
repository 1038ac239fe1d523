// The part of the lobby that lists the open tables, with a link and a QR code for each person.

import { h, sheet, toast } from "../dom.js";
import { listing } from "../words.js";
import { pauseSelect } from "./seats.js";

async function copy(link, field) {
  field.select();
  // The clipboard is closed to a page that came over the network without TLS.
  const copied = await navigator.clipboard?.writeText(link).then(
    () => true,
    () => false,
  );
  toast(copied || document.execCommand("copy") ? "The link is copied." : "Copy the link that is selected.");
}

export class TableList {
  constructor(shell, changed) {
    Object.assign(this, { shell, changed, tables: [], open: undefined });
  }

  async refresh() {
    this.tables = (await this.shell.ask("tables")).tables;
    this.changed();
  }

  async request(type, table, fields) {
    await this.shell
      .ask(type, { table: table.key, ...fields })
      .then(() => this.refresh())
      .catch(({ message }) => toast(message));
  }

  async again(table) {
    if (this.dealing) return;
    Object.assign(this, { open: undefined, dealing: true });
    await this.request("again", table);
    this.dealing = false;
    if (table.seats.some((seat) => seat.token === this.shell.sitting?.token)) this.shell.go("table");
  }

  async close(table) {
    if (!table.over && !confirm("Close this table? Its links stop working. The saved game is kept.")) return;
    this.shell.leave(table);
    await this.request("close", table);
  }

  /** Whoever scans a code has that seat, so only one is on the screen at a time. */
  async showCode(table, at) {
    const { name, link } = table.seats[at];
    const reply = await this.shell
      .ask("codes", { table: table.key })
      .catch(({ message }) => void toast(message));
    const image = reply && h("img", { src: reply.codes[at], alt: `A QR code of ${link}` });
    if (image)
      sheet(
        `${name}: scan this`,
        () => h(".code", {}, image, h("p.muted", {}, "The phone must be on the same network.")),
        "narrow",
      );
  }

  seat(table, seat, at) {
    const { shell } = this;
    const { name, bot, token, link, here } = seat;
    if (!token) return h("li.invite", { key: name }, h("h4", {}, name), h("span.tag", {}, `bot: ${bot}`));
    const sit = () => {
      shell.sit(token, [], table.trial ? table.key : null);
      shell.go("table");
    };
    const handOver = () =>
      this.request("arrange", table, { seat: name, bot: bot ? null : shell.hello.bots[0] });
    return h(
      "li.invite",
      { key: name, "data-seat": name },
      h("h4", {}, name),
      h("span.tag", { class: here && "good" }, here ? "✓ at the table" : "not here"),
      bot && h("span.tag", {}, "a bot stands in"),
      !table.over && h("button.place", { onclick: handOver }, bot ? "Give it back" : "Let a bot stand in"),
      h(
        ".invite-link",
        {},
        h("input", {
          readonly: true,
          value: link,
          "aria-label": `Link for ${name}`,
          onclick: (event) => event.target.select(),
        }),
        h("button.action", { onclick: (event) => copy(link, event.target.parentNode.firstChild) }, "Copy"),
        shell.hello.shared.length > 0 &&
          h("button.action", { onclick: () => this.showCode(table, at) }, "QR code"),
        h("button.action", { onclick: sit }, "Sit here"),
      ),
    );
  }

  table(table) {
    const open = (this.open === undefined ? this.tables[0].key : this.open) === table.key;
    const toggle = (event) => {
      event.preventDefault();
      this.open = open ? null : table.key;
      this.changed();
    };
    const when = new Date(table.opened * 1000).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const people = table.seats.filter((seat) => seat.token);
    return h(
      "details.fold",
      { key: table.key, open },
      h(
        "summary",
        { onclick: toggle },
        h("h3", {}, table.title),
        table.trial && h("span.tag", {}, "trial"),
        h(
          "span.muted",
          {},
          table.house_rules.length > 0 && `with ${listing(table.house_rules)} · `,
          `${listing(table.seats.map((seat) => seat.name))} · ${table.over ? "finished" : when}`,
        ),
      ),
      open && [
        h(
          "ul.invites",
          {},
          table.seats.map((seat, at) => this.seat(table, seat, at)),
        ),
        !this.shell.hello.shared.length &&
          h(
            "p.advice",
            {},
            "These links work only on this computer. For phones and QR codes, stop the server and start it again with ",
            h("code", {}, "--lan"),
            ". The game will still be here.",
          ),
        people.length > 1 &&
          h(
            "label.setting",
            {},
            h("b", {}, "Pause for answers"),
            pauseSelect(table.pause, (pause) => this.request("arrange", table, { pause })),
          ),
        h(
          ".table-foot",
          {},
          h("small.muted", {}, "Saved as ", h("code", {}, table.save)),
          table.over && h("button.action.primary", { onclick: () => this.again(table) }, "Deal again"),
          h("button.action", { onclick: () => this.close(table) }, "Close the table"),
        ),
      ],
    );
  }

  draw() {
    return (
      this.tables.length > 0 &&
      h(
        "section.panel",
        { key: "tables" },
        h("h2", {}, "Tables"),
        this.tables.map((table) => this.table(table)),
      )
    );
  }
}
