// Lets a player pick their own language, which this browser then remembers.

import { h } from "../dom.js";
import { kept } from "../kept.js";
import { LANGUAGE, LANGUAGES, say } from "../say.js";

function pick(code) {
  kept.forGood.set("language", code);
  location.reload();
}

export function languageButton(reader) {
  const choices = () =>
    h(
      ".languages",
      {},
      Object.entries(LANGUAGES).map(([code, name]) =>
        h(
          "button.action",
          { key: code, lang: code, class: code === LANGUAGE && "primary", onclick: () => pick(code) },
          name,
        ),
      ),
    );
  const label = say("language");
  return h(
    "button.quiet.language",
    { key: "language", "aria-label": label, title: label, onclick: () => reader.open(label, choices) },
    "🌐",
  );
}
