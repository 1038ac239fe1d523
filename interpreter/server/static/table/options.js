// The buttons for the next step of a move. Each target on the table has one here too.

import { h } from "../dom.js";
import { gaugeWords } from "./piles.js";

export function verbButton(legend, verb, onclick, primary) {
  const attributes = { key: verb, class: primary && "primary", title: legend.verbs.get(verb)?.text, onclick };
  return h("button.action", attributes, legend.verbTitle(verb));
}

function argumentButton(controls, option) {
  const { legend, picture, choosing } = controls;
  const { arg } = option;
  const owner = arg.kind === "row" ? choosing.rowOwner(picture.view) : null;
  const zone = owner && legend.zonesOf(owner).find(({ row }) => row === arg.name);
  const { progress, total } = gaugeWords(legend, picture.gauges[zone?.key]);
  return h(
    "button.action",
    { key: JSON.stringify(option), onclick: () => controls.take(option) },
    h("span", {}, arg.kind === "row" || arg.kind === "card" ? legend.value(arg.name, []) : legend.word(arg)),
    (progress || total) && h("small", {}, [progress, total].filter(Boolean).join(" · ")),
  );
}

/** It can take the focus, so that the reason is read out. Verbs with one reason share a button. */
export function closedButtons({ closed, legend }) {
  return [...new Set(closed.map(([, reason]) => reason))].map((reason) => {
    const verbs = closed.filter((each) => each[1] === reason).map(([verb]) => legend.verbTitle(verb));
    const attributes = { key: reason, "aria-disabled": "true" };
    return h("button.action.closed", attributes, h("s", {}, verbs.join(" · ")), " ", h("small", {}, reason));
  });
}

/** Cards are offered as cards, so here a card has a button only if it is out of sight or fits several verbs. */
export function optionButtons(controls) {
  const { choosing, legend, picture } = controls;
  const asCard = ({ arg }) =>
    arg?.kind === "card" && controls.sees(arg) && (!choosing.begun || choosing.optionFor(arg));
  const all = choosing.options();
  const options = all.filter((option) => !asCard(option));
  const asked = (verb) => !legend.verbs.get(verb)?.anytime;
  // A card that has a use of its own is never urged into another, such as the bank.
  const card = choosing.step.verb === null && legend.cards.get(choosing.step.args[0]?.name);
  const apt = (verb) => !card?.usable || legend.verbs.get(verb).performs;
  const forced = all.filter(({ verb }) => asked(verb)).length === 1;
  return [...new Set(options.map(({ verb }) => verb))].map((verb) => {
    const own = options.filter((option) => option.verb === verb);
    const buttons = own.map((option) =>
      option.arg
        ? argumentButton(controls, option)
        : verbButton(legend, verb, () => controls.take(option), forced && asked(verb) && apt(verb)),
    );
    if (!own.some(({ arg }) => arg)) return buttons;
    const named = choosing.label(verb, picture.view.question?.kind === "answers", picture.asked);
    const label = legend.labels.get(named)?.title ?? "";
    const prompted = !choosing.begun && picture.asked?.worded && picture.view.question.verbs[0] === verb;
    const heading =
      !prompted && h("span.choices-label", {}, h("b", {}, legend.verbTitle(verb)), h("small", {}, label));
    return h(
      ".choices",
      { key: verb, role: "group", "aria-label": `${legend.verbTitle(verb)}: ${label}` },
      heading,
      buttons,
    );
  });
}
