// The part of the lobby in which the rules are chosen: a game, its house rules and its settings.

import { h } from "../dom.js";
import { plural } from "../words.js";

const TYPING = 350;

export class RulesForm {
  constructor(shell, changed) {
    Object.assign(this, {
      shell,
      changed,
      offerings: null,
      variant: null,
      preview: { problems: [] },
      asked: 0,
    });
    this.open = new Set();
  }

  async load() {
    const first = !this.offerings;
    this.offerings = await this.shell.ask("offerings");
    const { start, games } = this.offerings;
    if (first || !(this.variant || games.some((game) => game.key === this.game)))
      Object.assign(this, structuredClone(start));
    if (first && start.extras.length) this.open.add("extras");
    this.extras = this.extras.filter((key) => this.offerings.extras.some((extra) => extra.key === key));
    await this.check();
  }

  /** The fields that name these rules in a request. */
  get request() {
    const { variant, game, extras, settings } = this;
    return variant ? { variant, settings } : { game, extras, settings };
  }

  get sound() {
    return !this.checking && this.preview.players !== undefined;
  }

  /** Asks the server about the present choice. Only the newest answer counts. */
  async check(delay = 0) {
    const number = ++this.asked;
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
    if (gone.length) return this.check();
    Object.assign(this, { preview, checking: false });
    this.changed();
  }

  choose(game, variant = null) {
    const fitting = this.offerings?.games.find(({ key }) => key === game)?.extras ?? [];
    const extras = (this.extras ?? []).filter((key) => fitting.includes(key));
    Object.assign(this, { game, variant, extras, settings: {} });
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
    const usual = this.preview.settings.find((setting) => setting.name === name).value;
    if (value.trim() && value !== usual) this.settings[name] = value;
    this.check(TYPING);
  }

  setting({ name, title, text, number, value: usual, choices }) {
    const given = Object.entries(this.settings).find(
      ([key]) => key.toLowerCase() === name.toLowerCase(),
    )?.[1];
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
          placeholder: usual || "as it is",
          value,
          oninput: change,
        });
    const words = h(
      "span",
      {},
      h("b", {}, title),
      given !== undefined && h("span.tag.strong", {}, "changed"),
      h("small", {}, text),
    );
    return h("label.setting", { key: name }, words, field);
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
    const offered = games.find(({ key }) => key === this.game)?.extras ?? [];
    const fitting = extras.filter(({ key }) => offered.includes(key));
    const ticked = fitting.filter(({ key }) => this.extras.includes(key));
    const option = (input, { key, title, description, file }) =>
      h(
        "label.option",
        { key },
        input,
        h("span", {}, h("b", {}, title), file && h("code", {}, file), h("small", {}, description)),
      );
    const radio = (checked, onchange) => h("input", { type: "radio", name: "game", checked, onchange });
    const box = (key) =>
      h("input", {
        type: "checkbox",
        checked: this.extras.includes(key),
        onchange: (event) => this.tick(key, event.target.checked),
      });
    const { settings = [] } = this.preview;
    const changed = Object.keys(this.settings).length;
    return [
      h(
        ".options",
        { role: "radiogroup", "aria-label": "Game" },
        this.variant && option(radio(true), { key: "", title: "From the workshop", file: this.variant.name }),
        games.map((game) =>
          option(
            radio(game.key === this.game, () => this.choose(game.key)),
            game,
          ),
        ),
      ),
      fitting.length > 0 &&
        this.fold(
          "extras",
          "House rules",
          ticked.map(({ title }) => title).join(", ") || `${fitting.length} to choose from`,
          h(
            ".options",
            {},
            fitting.map((extra) => option(box(extra.key), extra)),
          ),
        ),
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
      broken.length > 0 &&
        h(
          "p.muted",
          {},
          `Not offered, since they have errors that the workshop can show: ${broken.join(", ")}.`,
        ),
    ];
  }
}
