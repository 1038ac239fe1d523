// The fixed sentences that a player sees. The server makes phrases.js from phrases.py.

import { LANGUAGE, PHRASES } from "./phrases.js";

const plurals = new Intl.PluralRules(LANGUAGE);
const lists = new Intl.ListFormat(LANGUAGE);

/** A phrase with its values filled in. An array becomes a list, and `count` selects the plural. */
export function say(key, values = {}) {
  const forms = [PHRASES[key]].flat();
  const text = plurals.select(values.count) === "one" ? forms[0] : forms.at(-1);
  return text.replace(/\{(\w+)\}/g, (_, name) =>
    Array.isArray(values[name]) ? lists.format(values[name]) : values[name],
  );
}
