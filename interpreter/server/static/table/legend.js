// The titles, colours and card designs of one ruleset, as the server describes them.

import { h } from "../dom.js";
import { say } from "../say.js";
import { titleOf } from "../words.js";

const byName = (items) => new Map(items.map((item, order) => [item.name, { ...item, order }]));

export function build([tag, classes, ...children]) {
  return h(
    tag,
    { class: classes },
    children.map((child) => (Array.isArray(child) ? build(child) : child)),
  );
}

export class Legend {
  constructor(data) {
    Object.assign(this, data, { designs: new Map() });
    for (const part of ["cards", "rows", "verbs", "events", "names", "labels"]) this[part] = byName(data[part]);
  }

  /** A card as it is printed; null is a back. */
  card(name) {
    if (!this.designs.has(name)) {
      const element = build(name === null ? this.back : this.cards.get(name).design);
      Object.assign(element.dataset, { key: name ?? "", fixed: "" });
      element.setAttribute("aria-hidden", "true");
      this.designs.set(name, element);
    }
    return this.designs.get(name).cloneNode(true);
  }

  cardTitle(name) {
    return name === null ? say("hidden_card") : this.cards.get(name).title;
  }

  verbTitle(verb) {
    return this.verbs.get(verb)?.title ?? say("pass");
  }

  amount(number) {
    return `${number}${this.unit}`;
  }

  worth(names) {
    return names.reduce((sum, name) => sum + (this.cards.get(name)?.worth ?? 0), 0);
  }

  paint(row) {
    return `paint-${this.rows.get(row).paint.slice(1)}`;
  }

  swatch(row) {
    return h("span.swatch", { class: this.paint(row), "aria-hidden": "true" }, this.rows.get(row).mark);
  }

  /** The zones of a player, or with null those of the table, in the order in which they are declared. */
  zonesOf(owner) {
    const declared = this.zones.filter((zone) => zone.owned === (owner !== null));
    return declared.flatMap((zone) =>
      (zone.rows ?? [null]).map((row) => ({
        key: `${owner === null ? "" : `${owner}.`}${zone.name}${row === null ? "" : `[${row}]`}`,
        title: row === null ? zone.title : zone.titles[zone.rows.indexOf(row)],
        text: zone.text,
        sight: zone.sight,
        owner,
        row,
      })),
    );
  }

  /** An argument of a move, in plain words. */
  word({ kind, name }) {
    if (kind === "player" || kind === "number") return name;
    if (kind === "truth") return titleOf(say(name));
    return (kind === "row" ? this.rows : this.cards).get(name)?.title ?? titleOf(this.names.get(name)?.title ?? name);
  }

  /** A counter's value or an event's field. A view gives bare names, so this goes by what they name. */
  value(value, players) {
    if (Array.isArray(value)) return value.map((item, at) => [at > 0 && ", ", this.value(item, players)]);
    if (typeof value === "boolean") return say(value ? "yes" : "no");
    if (typeof value !== "string" || players.includes(value)) return String(value ?? "?");
    if (this.rows.has(value)) return [this.swatch(value), this.rows.get(value).title];
    if (!this.cards.has(value)) return this.names.get(value)?.title ?? value.replaceAll("_", " ");
    const { title, families } = this.cards.get(value);
    return [families.length <= 2 && families.map((row) => this.swatch(row)), title];
  }
}
