// The stack of events: each played card is a layer, with what it set going. The newest lies on top.

import { h } from "../dom.js";
import { say } from "../say.js";
import { titleOf } from "../words.js";

// These events and fields belong to the language, and every game has them.
const isPlay = (event) => event.event === "play";
const ACTOR = "actor";

function fields({ legend, picture: { view } }, event, skipped) {
  const telling = ([name, value]) =>
    !skipped.includes(name) &&
    value !== null &&
    value !== 0 &&
    value.length !== 0 &&
    !legend.events.has(value);
  return Object.entries(event.fields)
    .filter(telling)
    .map(([name, value]) =>
      h(
        "span.field",
        { class: Array.isArray(value) && "many" },
        name.length > 2 && `${name.replaceAll("_", " ")} `,
        h("b", {}, legend.value(value, view.players)),
      ),
    );
}

function layer(controls, [first, ...caused], at) {
  const { legend } = controls;
  const actor = first.fields[ACTOR];
  const newest = caused.at(-1);
  const heading = isPlay(first) ? legend.cardTitle(first.fields.card) : titleOf(first.event);
  const cancelled = [first, ...caused].some((event) => event.cancelled);
  return h(
    "li.layer",
    { key: `${at} ${heading}`, class: cancelled && "cancelled" },
    isPlay(first) && legend.card(first.fields.card),
    h(
      ".layer-words",
      {},
      h(
        "p",
        {},
        actor && `${actor}: `,
        h("b", {}, heading),
        cancelled && h("span.tag", {}, say("cancelled")),
      ),
      newest
        ? h(
            "p.muted",
            { title: legend.events.get(newest.event).text },
            h("span.caused", {}, titleOf(newest.event)),
            fields(controls, newest, [ACTOR]),
          )
        : h("p.muted", {}, fields(controls, first, isPlay(first) ? [ACTOR, "card"] : [ACTOR])),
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
