// The short forms that write rules text: a recipe's blanks, or a change to a part of the game.

import { h, sheet, toast } from "../dom.js";
import { painted } from "./colours.js";
import { adopt, build } from "./faces.js";

const TYPING = 250;
const complain = ({ message }) => void toast(message);

function field({ name, label, kind, choices }, value, change) {
  const oninput = (event) => change(event.target.value);
  const options = choices.map(([key, words]) => h("option", { value: key }, words));
  const input =
    kind === "choice"
      ? h("select", { value, onchange: oninput }, options)
      : h(name === "text" ? "textarea" : "input", { type: kind, value, oninput, autocomplete: "off" });
  return h("label.blank", { key: name, class: kind }, h("span", {}, label), input);
}

/** `source` is a recipe or a part of the game. A `wish` is the plain English that it was offered for. */
export function openForm(workshop, source, wish = null) {
  const { kind, name, title, text, blanks } = source;
  const values = Object.fromEntries(blanks.map((blank) => [blank.name, blank.value]));
  const state = { asked: 0, lines: [], cards: [], problem: null };
  const request = () => workshop.ask("compose", { kind, part: name, values });
  const wishedIn = wish && workshop.editor.text;
  takeFromWish(source, values, wish);

  const preview = async (wait) => {
    const number = ++state.asked;
    await new Promise((resume) => setTimeout(resume, wait));
    if (number !== state.asked) return;
    const reply = await request().catch(({ message }) => ({ problem: message }));
    const lines = reply.text?.trimEnd().split("\n");
    const coloured = lines && (await workshop.shell.ask("colours", { lines }).catch(() => null));
    if (number !== state.asked) return;
    adopt(reply.css);
    Object.assign(state, { problem: null }, reply, coloured && { lines: coloured.lines });
    panel.refresh();
  };
  const add = async () => {
    if (state.adding) return;
    state.adding = true;
    try {
      const { text, replaces } = await request();
      panel.close();
      const span = wish?.first && workshop.editor.text === wishedIn ? [[wish.first, wish.last]] : [];
      const single = wish?.first === wish?.last;
      workshop.add(text, single ? [...replaces, ...span] : replaces, single ? [] : span);
    } catch ({ message }) {
      Object.assign(state, { problem: message, adding: false });
      panel.refresh();
    }
  };
  const change = (blank) => (value) => {
    values[blank.name] = value;
    preview(TYPING);
  };
  const draw = () => [
    kind !== "card" && h("p.muted", {}, text),
    h(
      ".form",
      {},
      h(
        ".blanks",
        { onkeydown: (event) => void (event.key === "Enter" && event.target.matches("input") && add()) },
        blanks.map((blank) => field(blank, values[blank.name], change(blank))),
      ),
      state.cards.slice(0, 1).map((card) => build(card.design)),
    ),
    h(
      "pre.rules.lines",
      { "aria-label": "The lines that will be added" },
      state.lines.map((pieces) => [painted(pieces), "\n"]),
    ),
    h(
      ".form-foot",
      {},
      state.problem && h("p.problem.error", { role: "alert" }, state.problem),
      h("button.action.primary.big", { onclick: add }, "Add to my rules"),
    ),
  ];
  const panel = sheet(title, draw, "filling");
  preview(0);
}

/** A card keeps its name, a choice that the sentence names is made, and its only number fills a setting. */
function takeFromWish({ kind, blanks }, values, wish) {
  const first = (wanted) => blanks.find((blank) => blank.kind === wanted)?.name;
  const numbers = wish?.sentence.match(/\d+/g) ?? [];
  for (const { name, choices } of kind === "recipe" ? blanks.filter((each) => each.choices.length) : []) {
    const taken = blanks.map((each) => each.name !== name && values[each.name]);
    const named = ([key, words]) =>
      !taken.includes(key) && wish?.sentence.toLowerCase().includes(words.toLowerCase());
    values[name] = choices.filter(named).sort((a, b) => b[1].length - a[1].length)[0]?.[0] ?? values[name];
  }
  if (wish?.title && first("text")) values[first("text")] = wish.title;
  const setting = blanks.find(
    (each) => each.kind === "number" && (kind === "setting" || /^set/.test(each.name)),
  );
  if (numbers.length === 1 && setting) values[setting.name] = numbers[0];
}

/** Opens the form of a recipe or a part that the server has named. */
export async function openNamed(workshop, { kind, name }, wish) {
  const reply = await workshop.ask(kind === "recipe" ? "recipes" : "topics").catch(complain);
  const source = (reply?.recipes ?? reply?.topics)?.find((each) => each.kind === kind && each.name === name);
  if (source) change(workshop, source, wish);
}

/** A part with no blanks gets its own lines to edit, unless the text already has them. */
export async function change(workshop, source, wish) {
  if (source.line) return workshop.editor.jump(source.line);
  if (source.blanks.length || source.kind === "recipe") return openForm(workshop, source, wish);
  const reply = await workshop.ask("compose", { kind: source.kind, part: source.name }).catch(complain);
  if (reply) workshop.add(reply.text, reply.replaces);
}

export async function remove(workshop, { kind, name }) {
  const reply = await workshop.ask("removal", { kind, part: name }).catch(complain);
  if (reply) workshop.add(reply.text, reply.replaces);
}

/** The recipes of a group, `card` or `rule`. Words that are typed bring the nearest of any kind to the top. */
export async function pickRecipe(workshop, group) {
  const state = { reply: null, sentence: "", near: [] };
  const search = async ({ target: { value: sentence } }) => {
    state.sentence = sentence;
    await new Promise((resume) => setTimeout(resume, TYPING));
    if (sentence !== state.sentence) return;
    const reply = await workshop.ask("nearest", { sentence }).catch(() => ({ near: [] }));
    if (sentence !== state.sentence) return;
    Object.assign(state, { near: reply.near, searched: sentence.trim() });
    panel.refresh();
  };
  const option = (each, best) => {
    const recipe = each.kind === "recipe" && state.reply.recipes.find(({ name }) => name === each.name);
    const onclick = () => {
      panel.close();
      if (recipe) openForm(workshop, recipe, { sentence: state.sentence });
      else openNamed(workshop, each, { sentence: state.sentence });
    };
    const words = h(
      "span",
      {},
      h("b", {}, each.title),
      h("small", {}, recipe ? recipe.text : `Change this ${each.kind}.`),
    );
    return h("button.option", { key: `${each.kind} ${each.name}`, class: best && "best", onclick }, words);
  };
  const draw = () => {
    const { reply, near, sentence } = state;
    const rest = reply?.recipes.filter(
      (each) => each.group === group && !near.some(({ name }) => name === each.name),
    );
    const label = `Say what the ${group} should do`;
    return [
      h("input", {
        type: "search",
        "aria-label": label,
        placeholder: label,
        value: sentence,
        oninput: search,
      }),
      !reply && h("p.muted", {}, state.problem ?? "Reading the recipes…"),
      reply?.recipes.length === 0 &&
        h(
          "p.advice",
          {},
          `No recipe is written for ${reply.game}. Under Browse, start from one of its own parts.`,
        ),
      state.searched &&
        !near.length &&
        h("p.muted", {}, "No recipe is much like that. Start from the closest."),
      reply &&
        h(
          ".options",
          {},
          near.map((each) => option(each, true)),
          rest.map((each) => option(each)),
        ),
    ];
  };
  const panel = sheet(`New ${group}`, draw, "picking");
  state.reply = await workshop.ask("recipes").catch(({ message }) => void (state.problem = message));
  panel.refresh();
}
