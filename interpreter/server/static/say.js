// The fixed sentences that a player sees. The server makes phrases.js from phrases.py.

import { kept } from "./kept.js";

const picked = new URLSearchParams({ lang: kept.forGood.get("language") ?? "" });
const { LANGUAGE, LANGUAGES, PHRASES } = await import(`./phrases.js?${picked}`);
export { LANGUAGE, LANGUAGES };

const plurals = new Intl.PluralRules(LANGUAGE);
const lists = new Intl.ListFormat(LANGUAGE === "en" ? "en-GB" : LANGUAGE);

/** A phrase with its values filled in. An array becomes a list, and `count` selects the plural. */
export function say(key, values = {}) {
  const forms = PHRASES[key];
  const text = typeof forms === "string" ? forms : (forms[plurals.select(values.count)] ?? forms.other);
  return text.replace(/\{(\w+)\}/g, (_, name) =>
    Array.isArray(values[name]) ? lists.format(values[name]) : values[name],
  );
}
