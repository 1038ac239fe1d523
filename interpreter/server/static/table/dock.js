// The foot of the screen: the prompt, and the cards to choose from, which are usually the viewer's own.

import { h } from "../dom.js";
import { cardButton, cardRow } from "./cards.js";
import { sameArgument } from "./choosing.js";
import { counters } from "./felt.js";
import { prompt } from "./prompts.js";

function ownCards(controls) {
  const { legend, picture } = controls;
  const order = (card) => legend.cards.get(card.name).order;
  const zones = legend.zonesOf(picture.view.you).filter((zone) => zone.sight === "owner");
  const filled = zones.filter((zone) => picture.view.zones[zone.key]);
  return filled.flatMap((zone) =>
    controls
      .cardsOf(zone.key)
      .sort((one, other) => order(one) - order(other))
      .map((card) => ({ card, caption: filled.length > 1 && zone.title })),
  );
}

/** Cards on the table are small, so those that can be chosen are brought down here. */
function cardsOnOffer(controls, own) {
  const { choosing, picking, legend, picture } = controls;
  const next = choosing.begun && choosing.options().map(({ arg }) => arg);
  const wanted = (next || picking?.offered || []).filter((arg) => arg?.kind === "card" && controls.sees(arg));
  if (wanted.every((arg) => own.some(({ card }) => sameArgument(card, arg)))) return null;
  const zones = [...picture.view.players, null].flatMap((owner) => legend.zonesOf(owner));
  const owners = new Set(
    zones.filter(({ key }) => wanted.some((arg) => arg.zone === key)).map(({ owner }) => owner),
  );
  zones.sort((one, other) => (one.row !== null) - (other.row !== null));
  return zones.flatMap((zone) => {
    const place = zone.row === null ? zone.title : legend.rows.get(zone.row).title;
    const caption = owners.size > 1 && zone.owner ? `${zone.owner}: ${place}` : place;
    const cards = controls.cardsOf(zone.key).filter((card) => wanted.some((arg) => sameArgument(card, arg)));
    return cards.map((card) => ({ card, caption }));
  });
}

function clock({ id, phase, seconds }) {
  return h(".clock", { key: `${id} ${phase}`, class: `clock-${phase}`, vars: { seconds: `${seconds}s` } });
}

export function dock(controls) {
  const { title, detail, actions = [], asides, kind } = prompt(controls);
  const { pause } = controls.picture;
  const own = ownCards(controls);
  const offered = cardsOnOffer(controls, own);
  const buttons = (offered ?? own).map(({ card, caption }) => cardButton(controls, card, { caption }));
  const narrowed = kind === "asked" && buttons.some((button) => button.matches(".lit, .chosen"));
  return [
    pause && clock(pause),
    h(
      ".prompt",
      { class: kind },
      h(
        ".prompt-words",
        {},
        h("h2", { "aria-live": "polite" }, title),
        h(".prompt-facts", {}, asides ?? (kind !== "ended" && counters(controls, null))),
        detail && h("p", {}, detail),
      ),
      h(".actions", {}, actions),
    ),
    cardRow(offered ? "Cards to choose from" : "Your cards", buttons, narrowed),
  ];
}
