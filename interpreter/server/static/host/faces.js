// Cards of the text that is being edited, drawn from the server's designs.

import { h } from "../dom.js";

const styles = new CSSStyleSheet();
const adopted = new Set();
document.adoptedStyleSheets = [...document.adoptedStyleSheets, styles];

/** An element from a tree: a tag, its classes, and then its children. */
export function build([tag, classes, ...children]) {
  const inner = children.map((child) => (Array.isArray(child) ? build(child) : child));
  return h(tag, { class: classes }, inner);
}

/** The stylesheets of two rulesets differ only in the colours that they have, so they can be added up. */
export function adopt(css) {
  if (!css || adopted.has(css)) return;
  adopted.add(css);
  styles.replaceSync([...adopted].join("\n"));
}
