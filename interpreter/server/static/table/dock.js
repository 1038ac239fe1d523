// The foot of the screen: the prompt, and the cards to choose from, which are usually the viewer's own.

import { h } from "../dom.js";
import { say } from "../say.js";
import { cardButton, cardRow } from "./cards.js";
import { sameArgument } from "./choosing.js";
import { counters } from "./felt.js";
import { prompt } from "./prompts.js";

const MOST_UNSTACKED = 14;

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

/** Cards on the table are small and may be out of sight, so those that can be chosen are brought down here.
 *  A move that begins with a card of the viewer's own seat is begun there, just above the dock. */
function cardsOnOffer(controls, own) {
  const { choosing, picking, legend, picture } = controls;
  const { players, you } = picture.view;
  const isCard = (arg) => arg?.kind === "card" && controls.sees(arg);
  const isOwn = (arg) => own.some(({ card }) => sameArgument(card, arg));
  const zones = [...players, null].flatMap((owner) => legend.zonesOf(owner));
  const zoneOf = (arg) => zones.find(({ key }) => key === arg.zone);
  const next = (choosing.begun ? choosing.options() : []).map(({ arg }) => arg).filter(isCard);
  const firsts = choosing.moves.map(({ args }) => args[0]).filter(isCard);
  const elsewhere = firsts.filter((arg) => zoneOf(arg).owner !== you);
  const wanted = next.length ? next : (picking?.offered.filter(isCard) ?? elsewhere);
  if (wanted.every(isOwn)) return null;
  const sources = zones.filter(({ key }) => wanted.some((arg) => arg.zone === key));
  const owners = new Set(sources.map(({ owner }) => owner));
  sources.sort((one, other) => (one.row !== null) - (other.row !== null));
  const offered = sources.flatMap((zone) => {
    const place = zone.row === null ? zone.title : legend.rows.get(zone.row).title;
    const named = zone.owner && (owners.size > 1 || zone.sight !== "up");
    const caption = named ? say("owned_zone", { owner: zone.owner, zone: place }) : place;
    // A look at hidden cards is worth having whole.
    const shown = (card) => (zone.sight === "up" ? wanted.some((arg) => sameArgument(card, arg)) : card.name);
    return controls
      .cardsOf(zone.key)
      .filter(shown)
      .map((card) => ({ card, caption }));
  });
  return wanted === elsewhere && firsts.some(isOwn) ? [...own, ...offered] : offered;
}

/** Another player's hand, for as long as the viewer is asked something and is shown cards in it. */
function cardsShown(controls) {
  const { legend, picture, choosing } = controls;
  const { players, you, question, stack } = picture.view;
  const held = new Set(stack.flatMap(({ fields }) => Object.values(fields).flat()));
  if (controls.picking || !question?.waiting.includes(you) || controls.answering) return null;
  if (choosing.moves.some(({ args }) => args.length)) return null;
  const zones = players.flatMap((owner) => (owner !== you && held.has(owner) ? legend.zonesOf(owner) : []));
  const shown = zones
    .filter((zone) => zone.sight === "owner")
    .flatMap((zone) => {
      const caption = say("owned_zone", { owner: zone.owner, zone: zone.title });
      return controls.cardsOf(zone.key).flatMap((card) => (card.name ? { card, caption } : []));
    });
  return shown.length ? shown : null;
}

/** In a long row, like cards from one place lie in one stack until they are picked. */
function stacked(controls, entries) {
  if (entries.length <= MOST_UNSTACKED) return entries;
  const spare = entries.filter(({ card }) => controls.stateOf(card) !== "chosen");
  return entries.flatMap((entry) => {
    const like = spare.filter(({ card }) => sameArgument(card, entry.card));
    if (!like.includes(entry) || like.length === 1) return entry;
    return like[0] === entry
      ? { ...entry, caption: say("copies", { place: entry.caption, count: like.length }) }
      : [];
  });
}

function clock({ id, phase, seconds }) {
  return h(".clock", { key: `${id} ${phase}`, class: `clock-${phase}`, vars: { seconds: `${seconds}s` } });
}

export function dock(screen) {
  const { controls } = screen;
  const { title, detail, actions = [], asides, kind, spent } = prompt(controls, screen.reader);
  const { pause } = controls.picture;
  const own = ownCards(controls);
  const offered = cardsOnOffer(controls, own) ?? cardsShown(controls);
  const buttons = (offered ? stacked(controls, offered) : own).map(({ card, caption }) =>
    cardButton(controls, card, { caption }),
  );
  const narrowed =
    spent || (kind === "asked" && buttons.some((button) => button.matches(".lit, .chosen, .selected")));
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
    cardRow(say(offered ? "cards_on_offer" : "your_cards"), buttons, narrowed, !offered && own[0]?.card.zone),
  ];
}
