// A zone on the table: a fan of its top cards with a label. A tap chooses it, or spreads it out.

import { h } from "../dom.js";
import { say } from "../say.js";
import { cardButton } from "./cards.js";

const FANNED = 4;

export function gaugeWords(legend, gauge = {}) {
  const complete = gauge.goal != null && gauge.progress >= gauge.goal;
  const progress = gauge.goal != null && `${gauge.progress}/${gauge.goal}`;
  return { gauge, complete, progress, total: gauge.total != null && legend.amount(gauge.total) };
}

export function heading(zone) {
  return zone.owner === null ? zone.title : say("owned_zone", { owner: zone.owner, zone: zone.title });
}

/** The cards that the viewer knows to be in a zone, but does not see. */
export function knownIn(view, zone) {
  const seen = (view.zones[zone.key] ?? []).filter(Boolean);
  const isSeen = ({ card }) => seen.includes(card) && seen.splice(seen.indexOf(card), 1);
  return (view.known[zone.key] ?? []).filter((each) => !isSeen(each));
}

/** Cards that change what a pile is worth or what can be done to it, and that a fan would hide. */
function additions(legend, zone, cards) {
  const foreign = ({ name }) => zone.row !== null && legend.cards.get(name)?.families.length === 0;
  return cards.filter((card) => card.host || (foreign(card) && legend.cards.get(card.name).symbol));
}

function facts(count, { complete, progress, total, gauge }) {
  const parts = [
    say("cards", { count }),
    progress && say("progress", gauge),
    complete && say("complete"),
    total,
  ];
  return parts.filter(Boolean).join(", ");
}

function label(legend, zone, cards, { complete, progress, total }) {
  const count = cards.length;
  if (zone.row === null) {
    const lone =
      count === 1 && !total && h("b.pile-lone", {}, cards[0].name ? legend.value(cards[0].name, []) : count);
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
    ? known.slice(0, zone.owner === null && zone.row === null && zone.sight === "up" ? 1 : FANNED)
    : cards.slice(0, 1);
  const onTop = zone.row === null && known.length > 0 && legend.cardTitle(known[0].name);
  const added = additions(legend, zone, cards).map(({ name }) => legend.cards.get(name));
  const remembered = knownIn(picture.view, zone).length;
  const description = [
    heading(zone),
    onTop,
    facts(cards.length, words),
    added.length > 0 && say("with_cards", { cards: added.map(({ title }) => title) }),
    remembered > 0 && say("known_count", { count: remembered }),
  ]
    .filter(Boolean)
    .join(", ");
  const tap = () => {
    if (option) controls.point(option);
    else if (cards.length === 1 && states[0]) controls.tap(cards[0]);
    else spread(screen, zone);
  };
  return h(
    "button.pile",
    {
      key: zone.key,
      class: [
        (option || states.includes("lit")) && "lit",
        (states.includes("chosen") || states.includes("selected") || controls.choosing.isStaged(option)) &&
          "chosen",
        screen.arrivals.has(zone.key) && "fresh",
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
    added.length > 0 &&
      h(
        "span.badges",
        {},
        added.map(({ symbol, title }) => symbol || [...title][0]),
      ),
    remembered > 0 && h("span.badges", {}, h("span.known", {}, remembered)),
  );
}

/** Opens a zone with its cards at a size that can be read. */
export function spread({ live: screen }, zone) {
  const then = (card, state) => {
    if (!state) return;
    screen.controls.tap(card);
    if (!screen.controls.picking) screen.reader.close();
  };
  const draw = () => {
    const { controls } = screen;
    const { legend, picture } = controls;
    const cards = controls.cardsOf(zone.key);
    const seen = cards.filter((card) => card.name !== null);
    const known = knownIn(picture.view, zone);
    const hidden = cards.length - seen.length - known.length;
    const words = gaugeWords(legend, picture.gauges[zone.key]);
    const place = (at) => zone.sight === "down" && at !== null && say("known_at", { number: at + 1 });
    const remembered = ({ card, at }) =>
      h(
        "span.slot",
        { role: "img", "aria-label": [legend.cardTitle(card), place(at)].filter(Boolean).join(", ") },
        legend.card(card),
        h("span.caption", {}, place(at)),
      );
    return [
      h("p.muted", {}, facts(cards.length, words), ". ", zone.text),
      seen.length > 0 &&
        h(
          ".spread",
          {},
          seen.map((card) => cardButton(controls, card, { then, caption: place(cards.indexOf(card)) })),
        ),
      known.length > 0 && [h("p", {}, say("known_cards")), h(".spread", {}, known.map(remembered))],
      hidden > 0 && h("p", {}, say("unseen_cards", { count: hidden })),
    ];
  };
  screen.reader.open(heading(zone), draw);
}
