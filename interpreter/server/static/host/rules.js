// The part of the lobby in which the rules are chosen: a game, its house rules and its settings.

import { h } from "../dom.js";
import { kept } from "../kept.js";
import { listing, plural } from "../words.js";
import { problemList } from "./problems.js";

const TYPING = 350;

export class RulesForm {
  constructor(shell, changed) {
    Object.assign(this, {
      shell,
      changed,
      offerings: null,
      draft: null,
      extras: [],
      settings: {},
      allowed: [],
      ...kept.forTab.get("rules"),
      preview: { problems: [] },
      asked: 0,
    });
    this.open = new Set();
  }

  async load() {
    const first = !this.offerings;
    this.offerings = await this.shell.ask("offerings");
    const { start, games } = this.offerings;
    if (!games.some((game) => game.key === this.game)) {
      Object.assign(this, structuredClone(this.draft ? { game: start.game } : start));
      this.allowed = Object.keys(start.settings); // Whoever typed `--set` meant it.
    }
    if (first && this.extras.length) this.open.add("extras");
    this.extras = this.extras.filter((key) => this.offerings.extras.some((extra) => extra.key === key));
    await this.check();
  }

  /** The fields that name these rules in a request. */
  get request() {
    const { draft, game, extras, settings } = this;
    return { draft, game, extras, settings };
  }

  get sound() {
    return !this.checking && this.preview.players !== undefined && !this.obstacle;
  }

  /** Why the cards cannot be dealt, for the foot of the page. */
  get obstacle() {
    const { problems, clash, settings = [] } = this.preview;
    if (clash?.length) return "Untick one of the marked house rules first.";
    if (problems.length) return "Mend what is wrong with the rules first.";
    const outside = settings.filter(
      (setting) => this.outside(setting) && !this.allowed.includes(setting.name),
    );
    return (
      outside.length > 0 && `Look at ${listing(outside.map(({ title }) => title))} under Settings first.`
    );
  }

  given(name) {
    return Object.entries(this.settings).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
  }

  outside({ name, range }) {
    const value = Number(this.given(name));
    return Boolean(range) && (value < range[0] || value > range[1]);
  }

  renamed(old, name) {
    if (this.draft !== old) return;
    this.draft = name;
    this.check();
  }

  /** Asks the server about the present choice. Only the newest answer counts. */
  async check(delay = 0) {
    const number = ++this.asked;
    const { draft, game, extras, settings, allowed } = this;
    if (game) kept.forTab.set("rules", { draft, game, extras, settings, allowed });
    this.checking = true;
    this.changed();
    await new Promise((resume) => setTimeout(resume, delay));
    if (number !== this.asked) return;
    const preview = await this.shell.ask("preview", this.request).catch(({ problems }) => ({ problems }));
    if (number !== this.asked) return;
    const known = (name) =>
      preview.settings.some((setting) => setting.name.toLowerCase() === name.toLowerCase());
    const gone = preview.settings ? Object.keys(this.settings).filter((name) => !known(name)) : [];
    for (const name of gone) delete this.settings[name];
    const fitting = this.extras.filter((key) => preview.extras?.includes(key) ?? true);
    if (gone.length || fitting.length < this.extras.length) {
      this.extras = fitting;
      return this.check();
    }
    if (preview.settings?.some((setting) => this.outside(setting)) && !this.preview.settings)
      this.open.add("settings");
    Object.assign(this, { preview, checking: false });
    this.changed();
  }

  choose(game, draft = null) {
    const fitting = this.offerings?.games.find(({ key }) => key === game)?.extras ?? [];
    // A draft takes the place of the file that it was copied from.
    const extras = this.extras.filter((key) => (draft ? key !== `file:${draft}` : fitting.includes(key)));
    const settings = draft && draft === this.draft ? this.settings : {};
    Object.assign(this, {
      game,
      draft,
      extras,
      settings,
      allowed: [],
      lastDraft: draft ?? this.draft ?? this.lastDraft,
    });
    this.check();
  }

  tick(key, on) {
    this.extras = [...this.extras.filter((other) => other !== key), ...(on ? [key] : [])];
    this.check();
  }

  /** An empty field, or the value that the rules give, changes nothing. */
  set(name, value) {
    for (const key of Object.keys(this.settings))
      if (key.toLowerCase() === name.toLowerCase()) delete this.settings[key];
    this.typed = { name, value };
    this.allowed = this.allowed.filter((other) => other !== name);
    const usual = this.preview.settings.find((setting) => setting.name === name).value;
    if (value.trim() && value !== usual) this.settings[name] = value;
    this.check(TYPING);
  }

  setting({ name, title, text, number, value: usual, choices, range }) {
    const given = this.given(name);
    const value = given ?? (this.typed?.name === name && !this.typed.value.trim() ? "" : usual);
    const change = (event) => this.set(name, event.target.value);
    const field = choices
      ? h(
          "select",
          { value, onchange: change },
          choices.map(([key, label]) => h("option", { value: key }, label)),
        )
      : h("input", {
          type: number ? "number" : "text",
          min: range?.[0],
          max: range?.[1],
          placeholder: usual || "as it is",
          value,
          oninput: change,
        });
    const words = h(
      "span",
      {},
      h("b", {}, title),
      given !== undefined && h("span.tag.strong", {}, "changed"),
      h("small", {}, text, range && ` From ${range[0]} to ${range[1]}.`),
    );
    const allow = () => {
      this.allowed.push(name);
      this.check();
    };
    const { problems } = this.preview;
    const warning =
      this.outside({ name, range }) &&
      !this.allowed.includes(name) &&
      h(
        "p.problem",
        { role: "alert" },
        `The game is made for ${range[0]} to ${range[1]}, and may not work with ${given}. `,
        !problems.length && !this.checking && h("button.place", { onclick: allow }, "Use it anyway"),
      );
    return h(
      "div",
      { key: name },
      h("label.setting", {}, words, field),
      this.blamed === name ? problemList(problems) : warning,
    );
  }

  fold(name, title, note, contents) {
    const toggle = (event) => {
      event.preventDefault();
      if (!this.open.delete(name)) this.open.add(name);
      this.changed();
    };
    const summary = h("summary", { onclick: toggle }, h("h3", {}, title), h("span.muted", {}, note));
    return h("details.fold", { key: name, open: this.open.has(name) }, summary, contents);
  }

  draw() {
    if (!this.offerings) return h("p.muted", {}, "Reading the rules…");
    const { games, extras, broken } = this.offerings;
    const { settings = [], clash = [], problems } = this.preview;
    const offered = this.draft
      ? (this.preview.extras ?? this.extras)
      : (games.find(({ key }) => key === this.game)?.extras ?? []);
    const titleOf = (key) => extras.find((extra) => extra.key === key)?.title;
    // A problem stands beside the last thing that was touched.
    const touched = settings.find(({ name }) => name === this.typed?.name && this.given(name) !== undefined);
    this.blamed = problems.length > 0 && this.open.has("settings") && touched?.name;
    const marked = clash.filter((key) => this.extras.includes(key));
    const verdict =
      marked.length > 0 &&
      h(
        ".problem.error.clash",
        { role: "alert" },
        h(
          "p",
          {},
          marked.length > 1
            ? `“${titleOf(marked[0])}” and “${titleOf(marked[1])}” cannot be used together. Untick one.`
            : `“${titleOf(marked[0])}” does not work with these rules. Untick it.`,
        ),
        this.fold("why", "Why", "", problemList(problems)),
      );
    const draft = this.draft ?? this.lastDraft;
    const fitting = extras.filter(({ key }) => offered.includes(key));
    const ticked = this.extras.map(titleOf);
    const option = (input, { key, title, description, file }) =>
      h(
        "label.option",
        { key, class: marked.includes(key) && "clashing" },
        input,
        h(
          "span",
          {},
          h("b", {}, title),
          file && h("code", {}, file),
          this.extras.length > 1 &&
            this.extras.includes(key) &&
            h("span.tag", {}, this.extras.indexOf(key) + 1),
          marked.includes(key) && h("span.tag.warning", {}, "clashes"),
          h("small", {}, description),
        ),
      );
    const radio = (checked, onchange) => h("input", { type: "radio", name: "game", checked, onchange });
    const box = (key) =>
      h("input", {
        type: "checkbox",
        checked: this.extras.includes(key),
        onchange: (event) => this.tick(key, event.target.checked),
      });
    const changed = Object.keys(this.settings).length;
    return [
      h(
        ".options",
        { role: "radiogroup", "aria-label": "Game" },
        draft &&
          option(
            radio(Boolean(this.draft), () => this.choose(this.game, draft)),
            { key: "", title: "From the workshop", file: draft, description: "As it stands when you deal." },
          ),
        games.map((game) =>
          option(
            radio(!this.draft && game.key === this.game, () => this.choose(game.key)),
            game,
          ),
        ),
      ),
      fitting.length > 0 &&
        this.fold(
          "extras",
          "House rules",
          ticked.join(", then ") || `${fitting.length} to choose from`,
          h(
            ".options",
            {},
            h("small.muted.order", {}, "They apply in the order in which they are ticked."),
            fitting.map((extra) => [option(box(extra.key), extra), extra.key === marked.at(-1) && verdict]),
          ),
        ),
      !this.open.has("extras") && verdict,
      settings.length > 0 &&
        this.fold(
          "settings",
          "Settings",
          changed ? `${changed} changed` : plural(settings.length, "setting"),
          h(
            ".options",
            {},
            settings.map((setting) => this.setting(setting)),
          ),
        ),
      !clash.length && !this.blamed && problemList(problems),
      broken.length > 0 &&
        h(
          "p.muted",
          {},
          `Not offered, since they have errors that the workshop can show: ${broken.join(", ")}.`,
        ),
    ];
  }
}
