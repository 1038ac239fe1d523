// Makes and updates elements. Text only ever becomes a text node: nothing on the page parses markup.

const HANDLERS = ["onclick", "oninput", "onchange", "onkeydown"];

/** h("button.lit", { onclick, disabled: false }, "text", [more]). False and null are left out. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  const { class: more = [], vars = {}, key, value, checked, ...rest } = attributes ?? {};
  const names = [...classes, ...[more].flat()].filter(Boolean);
  if (names.length) element.className = names.join(" ");
  for (const [name, given] of Object.entries(vars)) element.style.setProperty(`--${name}`, given);
  for (const [name, given] of Object.entries(rest)) {
    if (HANDLERS.includes(name)) element[name] = given || null;
    else if (given === true) element.setAttribute(name, "");
    else if (given !== false && given != null) element.setAttribute(name, given);
  }
  if (key != null) element.dataset.key = key;
  element.append(...present(children));
  if (value !== undefined) element.value = value;
  if (checked !== undefined) element.checked = checked;
  return element;
}

function present(children) {
  return children.flat(Infinity).filter((child) => child !== false && child != null && child !== "");
}

/** Gives `parent` these children, keeping the old elements where it can: focus, scrolling and a
 *  half-made click all survive an update. */
export function update(parent, ...children) {
  const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? node.classList?.[0] ?? ""}`;
  const spare = new Map();
  for (const node of parent.childNodes)
    spare.set(identity(node), [...(spare.get(identity(node)) ?? []), node]);
  const wanted = present(children).map((child) => {
    const fresh = child instanceof Node ? child : document.createTextNode(child);
    const old = spare.get(identity(fresh))?.shift();
    return old ? reuse(old, fresh) : fresh;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  wanted.forEach((node, at) => {
    if (parent.childNodes[at] !== node) parent.insertBefore(node, parent.childNodes[at] ?? null);
  });
}

function reuse(old, fresh) {
  if (old === fresh) return old;
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  if ("fixed" in old.dataset) return old;
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style")
      old.style.cssText = fresh.style.cssText; // The policy forbids the attribute.
    else old.setAttribute(name, value);
  }
  for (const name of HANDLERS) old[name] = fresh[name];
  const { value, checked } = fresh;
  update(old, [...fresh.childNodes]);
  if (old.matches("input, select") && old.value !== value) old.value = value;
  if (old.matches("input")) old.checked = checked;
  return old;
}

export function toast(text) {
  const note = h("p.toast", {}, text);
  document.getElementById("toasts").replaceChildren(note);
  setTimeout(() => note.remove(), 6000);
}

/** A modal panel. `draw` gives its contents, and is called again by `refresh`. */
export function sheet(title, draw, kind = "") {
  const body = h(".sheet-body");
  const dialog = h(
    "dialog.sheet",
    { class: kind, "aria-label": title, onclick: (event) => event.target === dialog && dialog.close() },
    h("header", {}, h("h2", {}, title), h("button.quiet", { onclick: () => dialog.close() }, "Close")),
    body,
  );
  const refresh = () => dialog.open && update(body, draw());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  refresh();
  return { body, refresh, close: () => dialog.close() };
}

export function notice(title, text) {
  return h("main.notice", {}, h("h1", {}, title), h("p", {}, text));
}
