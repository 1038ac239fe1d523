// Lets a player pick their own language, which this browser then remembers.

import { h } from "../dom.js";
import { kept } from "../kept.js";
import { LANGUAGE, LANGUAGES, say } from "../say.js";

function languageButton([code, name]) {
  const onclick = () => {
    kept.forGood.set("language", code);
    location.reload();
  };
  const pressed = String(code === LANGUAGE);
  return h("button.quiet", { key: code, lang: code, "aria-pressed": pressed, onclick }, name);
}

export function languages() {
  const buttons = Object.entries(LANGUAGES).map(languageButton);
  return h(".languages", { role: "group", "aria-label": say("language") }, "🌐", buttons);
}
