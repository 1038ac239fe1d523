// A card that can be tapped, and a row of them.

import { h } from "../dom.js";
import { say } from "../say.js";

export function cardButton(controls, card, { caption, then } = {}) {
  const { legend } = controls;
  if (card.name === null)
    return h("span.slot", { role: "img", "aria-label": say("hidden_card") }, legend.card(null));
  const state = controls.stateOf(card);
  const note = card.host ? say("attached_to", { card: legend.cardTitle(card.host) }) : caption;
  return h(
    "button.slot",
    {
      key: card.copy,
      class: state,
      title: legend.cards.get(card.name).text,
      "data-card": card.name,
      "aria-pressed": String(state === "chosen" || state === "selected"),
      "aria-label": [legend.cardTitle(card.name), card.host && note, state === "lit" && say("can_be_chosen")]
        .filter(Boolean)
        .join(", "),
      onclick: () => (then ? then(card, state) : controls.tap(card)),
    },
    legend.card(card.name),
    note && h("span.caption", {}, note),
  );
}

/** On a narrow screen, more than seven cards go in even lines. The stylesheet sizes them from the counts. */
export function cardRow(label, buttons, dimmed, zone) {
  const count = Math.max(buttons.length, 1);
  const across = count <= 7 ? count : Math.min(Math.ceil(count / 2), 8);
  const vars = { across, room: count <= 7 ? count : Math.max(across, 7), count: Math.min(count, 14) };
  return h(
    ".row",
    {
      key: label,
      class: dimmed && "dimmed",
      role: "group",
      "aria-label": label,
      "data-zone": zone,
      vars,
      onkeydown,
    },
    buttons,
  );
}

function onkeydown(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const buttons = [...event.currentTarget.querySelectorAll("button")];
  if (step) buttons.at((buttons.indexOf(event.target) + step) % buttons.length).focus();
}
