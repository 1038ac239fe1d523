// Cards of the text that is being edited, drawn from the server's designs.

export { build } from "../table/legend.js";

const styles = new CSSStyleSheet();
const adopted = new Set();
document.adoptedStyleSheets = [...document.adoptedStyleSheets, styles];

/** The stylesheets of two rulesets differ only in the colours that they have, so they can be added up. */
export function adopt(css) {
  if (!css || adopted.has(css)) return;
  adopted.add(css);
  styles.replaceSync([...adopted].join("\n"));
}
