// A zone on the table: a fan of its top cards with a label. A tap chooses it, or spreads it out.

import { h, sheet } from "../dom.js";
import { plural } from "../words.js";
import { cardButton } from "./cards.js";

const FANNED = 4;

export function gaugeWords(legend, gauge = {}) {
  const complete = gauge.goal != null && gauge.progress >= gauge.goal;
  const progress = gauge.goal != null && `${gauge.progress}/${gauge.goal}`;
  return { complete, progress, total: gauge.total != null && legend.amount(gauge.total) };
}

function heading(zone) {
  return zone.owner === null ? zone.title : `${zone.owner}: ${zone.title}`;
}

function facts(count, { complete, progress, total }) {
  const parts = [
    plural(count, "card"),
    progress && progress.replace("/", " of "),
    complete && "complete",
    total,
  ];
  return parts.filter(Boolean).join(", ");
}

function label(legend, zone, cards, { complete, progress, total }) {
  const count = cards.length;
  if (zone.row === null) {
    const lone = count === 1 && !total && h("b.pile-lone", {}, legend.cardTitle(cards[0].name));
    return h("span.pile-label", {}, h("span.pile-name", {}, zone.title), lone || h("b", {}, total || count));
  }
  return h(
    "span.pile-label",
    { class: ["painted", legend.paint(zone.row)] },
    h("span", {}, legend.rows.get(zone.row).mark),
    h("b", {}, complete ? "✓" : progress || count || ""),
    total && h("span.pile-total", {}, total),
  );
}

/** Null for an empty zone, unless it is a target just now. `screen` gives the controls that are in force. */
export function pile(screen, zone) {
  const { controls } = screen;
  const { legend, picture } = controls;
  const cards = controls.cardsOf(zone.key);
  const option = controls.optionForZone(zone);
  if (!cards.length && !option) return null;
  const words = gaugeWords(legend, picture.gauges[zone.key]);
  const states = cards.map((card) => controls.stateOf(card));
  const known = cards.filter((card) => card.name !== null);
  const shown = known.length
    ? known.slice(0, zone.owner === null && zone.row === null ? 1 : FANNED)
    : cards.slice(0, 1);
  const onTop = zone.row === null && known.length > 0 && legend.cardTitle(known[0].name);
  const description = [heading(zone), onTop, facts(cards.length, words)].filter(Boolean).join(", ");
  const tap = () => {
    if (option) controls.take(option);
    else if (cards.length === 1 && states[0]) controls.tap(cards[0]);
    else spread(screen, zone);
  };
  return h(
    "button.pile",
    {
      key: zone.key,
      class: [
        (option || states.includes("lit")) && "lit",
        states.includes("chosen") && "chosen",
        words.complete && "complete",
        cards.length > shown.length && "deep",
      ],
      "data-zone": zone.key,
      "aria-label": description,
      title: description,
      onclick: tap,
    },
    h(
      "span.fan",
      {},
      shown.reverse().map((card) => legend.card(card.name)),
      !cards.length && h("span.space", {}, "+"),
    ),
    label(legend, zone, cards, words),
  );
}

/** Opens a zone with its cards at a size that can be read. */
export function spread(screen, zone) {
  const then = (card, state) => {
    if (!state) return;
    screen.controls.tap(card);
    if (!screen.controls.picking) panel.close();
  };
  const draw = () => {
    const { controls } = screen;
    const cards = controls.cardsOf(zone.key);
    const known = cards.filter((card) => card.name !== null);
    const hidden = cards.length - known.length;
    const words = gaugeWords(controls.legend, controls.picture.gauges[zone.key]);
    return [
      h("p.muted", {}, facts(cards.length, words), ". ", zone.text),
      h(
        ".spread",
        {},
        known.map((card) => cardButton(controls, card, { then })),
      ),
      hidden > 0 && h("p", {}, `${plural(hidden, "card")} that you cannot see.`),
    ];
  };
  const panel = screen.show(sheet(heading(zone), draw));
}
