// A card that can be tapped, and a row of them.

import { h } from "../dom.js";

export function cardButton(controls, card, { caption, then } = {}) {
  const { legend } = controls;
  if (card.name === null)
    return h("span.slot", { role: "img", "aria-label": "A hidden card" }, legend.card(null));
  const state = controls.stateOf(card);
  const note = card.host ? `On ${legend.cardTitle(card.host)}` : caption;
  return h(
    "button.slot",
    {
      key: card.copy,
      class: state,
      title: legend.cards.get(card.name).text,
      "data-card": card.name,
      "aria-pressed": String(state === "chosen"),
      "aria-label": [legend.cardTitle(card.name), card.host && note, state === "lit" && "can be chosen"]
        .filter(Boolean)
        .join(", "),
      onclick: () => (then ? then(card, state) : controls.tap(card)),
    },
    legend.card(card.name),
    note && h("span.caption", {}, note),
  );
}

/** The stylesheet sizes the cards from how many go in a line on a narrow screen, and how many in all. */
export function cardRow(label, buttons, dimmed) {
  const count = buttons.length;
  const across = count <= 7 ? Math.max(count, 5) : Math.min(Math.max(Math.ceil(count / 2), 7), 8);
  const vars = { across, count: Math.min(Math.max(count, 1), 14) };
  return h(
    ".row",
    { key: label, class: dimmed && "dimmed", role: "group", "aria-label": label, vars, onkeydown },
    buttons,
  );
}

function onkeydown(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const buttons = [...event.currentTarget.querySelectorAll("button")];
  if (step) buttons.at((buttons.indexOf(event.target) + step) % buttons.length).focus();
}
