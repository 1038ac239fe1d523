// The stack of events: each played card is a layer, with what it set going. The newest lies on top.

import { h } from "../dom.js";
import { say } from "../say.js";

// These events and fields belong to the language, and every game has them.
const isPlay = (event) => event.event === "play";
const ACTOR = "actor";

function layer({ legend }, [first, ...caused], at) {
  const newest = caused.at(-1) ?? first;
  const cancelled = [first, ...caused].some((event) => event.cancelled);
  const played = isPlay(first) && { player: first.fields[ACTOR], card: legend.cardTitle(first.fields.card) };
  const heading = played && newest !== first ? say("played_by", played) : first.text;
  return h(
    "li.layer",
    { key: `${at} ${first.event} ${first.fields.card}`, class: cancelled && "cancelled" },
    played && legend.card(first.fields.card),
    h(
      ".layer-words",
      {},
      h("p", {}, h("b", {}, heading), cancelled && h("span.tag", {}, say("cancelled"))),
      newest !== first && h("p", { title: legend.events.get(newest.event).text }, newest.text),
    ),
  );
}

/** Null while there is nothing to answer, and no event that holds cards. */
export function chain(controls) {
  const events = controls.picture.view.stack.filter((event) => event.event !== "turn");
  const holdsCards = (event) =>
    Object.values(event.fields)
      .flat()
      .some((value) => controls.legend.cards.has(value));
  if (!events.length || !(controls.answering || events.some((event) => isPlay(event) || holdsCards(event))))
    return null;
  const layers = [];
  for (const event of events) {
    if (isPlay(event) || !layers.length || (holdsCards(event) && !isPlay(layers.at(-1)[0]))) layers.push([]);
    layers.at(-1).push(event);
  }
  const drawn = layers.map((each, at) => layer(controls, each, at));
  return h("ol.chain", { reversed: true, "aria-label": say("chain") }, drawn.reverse());
}
