// The buttons for the next step of a move. Each target on the table has one here too.

import { h } from "../dom.js";
import { titleOf } from "../words.js";
import { gaugeWords } from "./piles.js";

export function verbButton(legend, verb, onclick, primary) {
  const attributes = { key: verb, class: primary && "primary", title: legend.verbs.get(verb)?.text, onclick };
  return h("button.action", attributes, titleOf(verb));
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
    legend.value(arg.name, arg.kind === "player" ? [arg.name] : []),
    (progress || total) && h("small", {}, [progress, total].filter(Boolean).join(" · ")),
  );
}

/** Cards are offered as cards, so here a card has a button only if it is out of sight or fits several verbs. */
export function optionButtons(controls) {
  const { choosing, legend, picture } = controls;
  const asCard = ({ arg }) =>
    arg?.kind === "card" && controls.sees(arg) && (!choosing.begun || choosing.optionFor(arg));
  const all = choosing.options();
  const options = all.filter((option) => !asCard(option));
  const asked = (verb) => !legend.verbs.get(verb)?.anytime;
  const forced = all.filter(({ verb }) => asked(verb)).length === 1;
  return [...new Set(options.map(({ verb }) => verb))].map((verb) => {
    const own = options.filter((option) => option.verb === verb);
    const buttons = own.map((option) =>
      option.arg
        ? argumentButton(controls, option)
        : verbButton(legend, verb, () => controls.take(option), forced && asked(verb)),
    );
    if (!own.some(({ arg }) => arg)) return buttons;
    const label = choosing.label(verb, picture.view.question?.kind === "answers").replaceAll("_", " ");
    const heading = h("span.choices-label", {}, h("b", {}, titleOf(verb)), h("small", {}, label));
    return h(
      ".choices",
      { key: verb, role: "group", "aria-label": `${titleOf(verb)}: ${label}` },
      heading,
      buttons,
    );
  });
}
