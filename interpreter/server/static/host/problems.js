// A list of errors and warnings in rules.

import { h } from "../dom.js";

/** Words between backticks are code. */
export function prose(text) {
  return text.split("`").map((piece, at) => (at % 2 ? h("code", {}, piece) : piece));
}

export function problemItem({ severity, message, file, line, column, detail }, jump, remedies) {
  const place = file && file !== "--set" && `${file}:${line}:${column}`;
  // A marker under a line that wraps would point at nothing, and the line itself is a click away.
  const unmarked = detail?.replace(/^ *\| *\^+\n?/gm, "");
  const notes = (jump ? unmarked?.replace(/^ *\d+ \| .*\n?/, "") : unmarked)?.trimEnd();
  return h(
    "li.problem",
    { class: severity },
    h(
      "p",
      {},
      h("b", {}, severity === "error" ? "✕ Error " : "⚠ Warning "),
      place && (jump ? h("button.place", { onclick: jump }, place) : h("code", {}, place)),
      " ",
      prose(message),
    ),
    remedies,
    notes && h("pre", {}, notes),
  );
}

export function problemList(problems, jumpFor = () => null) {
  return (
    problems.length > 0 &&
    h(
      "ul.problems",
      { role: "status" },
      problems.map((each) => problemItem(each, jumpFor(each))),
    )
  );
}
