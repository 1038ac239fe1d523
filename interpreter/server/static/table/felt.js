// The table itself: the other seats going left, what lies in the middle, and the viewer's own seat.

import { h } from "../dom.js";
import { say } from "../say.js";
import { heading, knownIn, pile, spread } from "./piles.js";

export function counters({ legend, picture: { view } }, owner) {
  return legend.counters
    .filter((counter) => counter.owned === (owner !== null) && !counter.hidden)
    .map((counter) => [counter, view.counters[owner === null ? counter.name : `${owner}.${counter.name}`]])
    .filter(
      ([counter, value]) => value !== null && value.length !== 0 && String(value) !== String(counter.usual),
    )
    .map(([{ name, title, text }, value]) =>
      h(
        "span.counter",
        { key: name, title: text },
        title,
        " ",
        h("b", {}, legend.value(value, view.players)),
      ),
    );
}

function team({ teams, you }, name) {
  const at = teams.findIndex((names) => names.includes(name));
  if (at < 0 || name === you) return null;
  const words = teams[at].includes(you) ? say("partner") : say("team", { number: at + 1 });
  return h("span.tag", { class: teams[at].includes(you) && "ally" }, words);
}

function status({ view, seats }, name) {
  const { bot, here, learning } = seats.find((seat) => seat.name === name);
  const asked = view.question?.kind !== "answers" && view.question?.waiting.includes(name);
  return [
    name === view.you && h("span.tag.minor", {}, say("you")),
    team(view, name),
    view.out.includes(name) && h("span.tag.warning", {}, say("out")),
    bot
      ? h("span.tag.minor", { title: say("bot_named", { name: bot }) }, say("bot"))
      : !here && h("span.tag.warning", {}, say("away")),
    learning && h("span.tag", { title: say("learning_meanwhile") }, say("learning")),
    view.winners.includes(name) && h("span.tag.strong", {}, say("winner")),
    asked && name !== view.you && h("span.dots", { role: "img", "aria-label": say("is_choosing") }),
  ];
}

/** Cards that only their owner sees need no more room than a count. */
function held(screen, zone) {
  const { legend, picture } = screen.controls;
  const count = picture.view.zones[zone.key]?.length ?? 0;
  const known = knownIn(picture.view, zone).length;
  const label = [heading(zone), say("cards", { count }), known > 0 && say("known_count", { count: known })]
    .filter(Boolean)
    .join(", ");
  const attributes = {
    key: zone.key,
    title: label,
    "aria-label": label,
    "data-zone": zone.key,
    onclick: () => spread(screen, zone),
  };
  return h("button.held", attributes, legend.card(null), count, known > 0 && h("span.known", {}, known));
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
      class: [
        name === view.current && !view.over && "current",
        view.out.includes(name) && "out",
        option && "lit",
        controls.choosing.isStaged(option) && "chosen",
      ],
      "aria-label": name,
    },
    h(
      "header",
      {},
      h("h2", { title: name === view.current && say("has_the_turn") }, name),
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
        "aria-label": say("choose_player", { name }),
        tabindex: -1,
        onclick: () => controls.point(option),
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
      { "aria-label": say("middle") },
      legend.zonesOf(null).map((zone) => pile(screen, zone)),
    ),
    h(".own", {}, seat(screen, you)),
  );
}
