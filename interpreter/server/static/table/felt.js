// The table itself: the other seats going left, what lies in the middle, and the viewer's own seat.

import { h } from "../dom.js";
import { plural, titleOf } from "../words.js";
import { pile, spread } from "./piles.js";

export function counters({ legend, picture: { view } }, owner) {
  return legend.counters
    .filter((counter) => counter.owned === (owner !== null))
    .map((counter) => [counter, view.counters[owner === null ? counter.name : `${owner}.${counter.name}`]])
    .filter(
      ([counter, value]) => value !== null && value.length !== 0 && String(value) !== String(counter.usual),
    )
    .map(([{ name, text }, value]) =>
      h(
        "span.counter",
        { key: name, title: text },
        titleOf(name),
        " ",
        h("b", {}, legend.value(value, view.players)),
      ),
    );
}

function status({ view, seats }, name) {
  const { bot, here } = seats.find((seat) => seat.name === name);
  const asked = view.question?.kind !== "answers" && view.question?.waiting.includes(name);
  return [
    name === view.you && h("span.tag", {}, "you"),
    bot ? h("span.tag", { title: `The bot ${bot}` }, "bot") : !here && h("span.tag.warning", {}, "away"),
    view.winners.includes(name) && h("span.tag.strong", {}, "★ winner"),
    asked && name !== view.you && h("span.dots", { role: "img", "aria-label": "is choosing" }),
  ];
}

/** Cards that only their owner sees need no more room than a count. */
function held(screen, zone) {
  const { legend, picture } = screen.controls;
  const count = picture.view.zones[zone.key]?.length ?? 0;
  const label = `${zone.owner}: ${zone.title}, ${plural(count, "card")}`;
  const attributes = {
    key: zone.key,
    title: label,
    "aria-label": label,
    onclick: () => spread(screen, zone),
  };
  return h("button.held", attributes, legend.card(null), count);
}

function seat(screen, name) {
  const { controls } = screen;
  const { picture, legend } = controls;
  const { view } = picture;
  const option = controls.optionForPlayer(name);
  const zones = legend.zonesOf(name);
  const isHeld = (zone) =>
    zone.sight === "owner" &&
    zone.row === null &&
    (name === view.you || !view.zones[zone.key]?.some(Boolean));
  const piles = zones.filter((zone) => !isHeld(zone)).map((zone) => pile(screen, zone));
  return h(
    "section.seat",
    {
      key: name,
      class: [name === view.current && !view.over && "current", option && "lit"],
      "aria-label": name,
    },
    h(
      "header",
      {},
      h("h2", { title: name === view.current && "It is this player's turn" }, name),
      status(picture, name),
      h(
        "span.seat-facts",
        {},
        counters(controls, name),
        zones.filter(isHeld).map((zone) => held(screen, zone)),
      ),
    ),
    piles.length > 0 && h(".piles", {}, piles),
    option &&
      h("button.target", {
        "aria-label": `Choose ${name}`,
        tabindex: -1,
        onclick: () => controls.take(option),
      }),
  );
}

export function felt(screen) {
  const { legend, picture } = screen.controls;
  const { players, you } = picture.view;
  const at = players.indexOf(you);
  const others = [...players.slice(at + 1), ...players.slice(0, at)];
  return h(
    ".cloth",
    {},
    h(
      ".others",
      { vars: { columns: others.length > 3 ? Math.min(Math.ceil(others.length / 2), 4) : others.length } },
      others.map((name) => seat(screen, name)),
    ),
    h(
      "section.middle",
      { "aria-label": "The middle of the table" },
      legend.zonesOf(null).map((zone) => pile(screen, zone)),
    ),
    h(".own", {}, seat(screen, you)),
  );
}
