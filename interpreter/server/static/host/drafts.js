// The list of drafts, and which of them is open.

import { h, sheet, toast } from "../dom.js";
import { kept } from "../kept.js";
import { Draft, recover } from "./draft.js";

const complain = ({ message }) => void toast(message);

export class Drafts {
  constructor(workshop) {
    Object.assign(this, { workshop, shell: workshop.shell, listed: [], files: [], open: null, left: [] });
    this.noted = new Map();
  }

  /** Opens what this tab had, or else the latest draft, or else the command's file, or else a new one. */
  async start() {
    const last = kept.forTab.get("draft");
    const recovered = (await recover(this.shell)).get(last?.writer);
    await this.list();
    if (recovered?.unsent) {
      this.take({ ...recovered.unsent, revision: recovered.unsent.base });
      return this.open.write(this.open.text);
    }
    const wanted = this.listed.find(({ name }) => name === (recovered ?? last)?.name) ?? this.listed[0];
    if (wanted) return this.take(await this.shell.ask("open_draft", { name: wanted.name }));
    const { own } = await this.shell.ask("files");
    const copy = own && (await this.copy(own).catch(complain));
    this.take(copy || (await this.blank()));
  }

  async copy(key) {
    const file = await this.shell.ask("read", { key });
    return { ...file, note: `This is a copy of ${file.name}. Your changes go to the draft, not to that file.` };
  }

  /** An object in which the page can keep something about the open draft, for whenever it is open. */
  notes(topic) {
    const { name } = this.open;
    if (!this.noted.has(name)) this.noted.set(name, {});
    return (this.noted.get(name)[topic] ??= {});
  }

  async list() {
    const { drafts, folder } = await this.shell.ask("drafts");
    Object.assign(this, { listed: drafts, folder });
  }

  /** Sends what is waiting, and takes what other pages have written. */
  async sync() {
    const { open } = this;
    for (const draft of [...this.left, open]) await draft.save();
    this.left = this.left.filter((draft) => draft.unsent);
    const number = open.unsent ? NaN : open.number;
    await this.list();
    if ((await open.follow(this.listed, number)) && open === this.open) this.workshop.opened();
    this.changed();
  }

  /** A new draft that nobody has typed in stays with the game that is chosen in the lobby. */
  async followLobby() {
    const { open } = this;
    const blank = open.isBlank && !open.number && (await this.blank());
    if (blank && open === this.open && !open.number && blank.text !== open.text) this.take(blank);
  }

  async blank() {
    const listing = await this.shell.ask("files", { game: this.shell.lobby.rules.game });
    const taken = [...this.listed, ...listing.files].map(({ name }) => name);
    const name = ["my.rules", ...taken.map((_, at) => `my ${at + 2}.rules`)].find((each) => !taken.includes(each));
    return { name, text: `${listing.extends}\nvariant "My house rules"\n`, isBlank: true };
  }

  take(file) {
    if (!file.revision) this.noted.delete(file.name);
    if (this.open?.unsent) this.left.push(this.open);
    const on = { changed: () => this.changed(), renamed: (...how) => this.renamed(...how) };
    this.open = Object.assign(new Draft(this.shell, file, on), { isBlank: file.isBlank, note: file.note });
    this.workshop.opened();
    this.changed();
  }

  changed() {
    kept.forTab.set("draft", { name: this.open.name, writer: this.open.writer });
    this.workshop.draw();
    this.panel?.refresh();
  }

  renamed(draft, old, inConflict) {
    if (inConflict)
      draft.note = `${old} was changed in another tab meanwhile, so this text is kept as ${draft.name}.`;
    if (inConflict ?? true) this.shell.lobby.rules.renamed(old, draft.name);
    this.noted.set(draft.name, this.noted.get(old) ?? {});
    this.noted.delete(old);
    if (draft === this.open) this.workshop.recheck();
  }

  async rename(given) {
    const draft = this.open;
    const to = /\.rules(\.txt)?$/i.test(given.trim()) ? given.trim() : `${given.trim()}.rules`;
    if (to === draft.name) return;
    if (!(await draft.store())) throw new Error(draft.trouble);
    const old = draft.name;
    await this.shell.ask("rename_draft", { name: old, to });
    draft.name = to;
    this.renamed(draft, old);
    await this.sync();
  }

  async delete(name) {
    if (!confirm(`Delete ${name}? It moves to the folder “deleted” among the drafts.`)) return;
    await this.open.save();
    await this.shell.ask("delete_draft", { name });
    await this.list();
    if (name === this.open.name) await this.start();
    this.changed();
  }

  download() {
    const href = URL.createObjectURL(new Blob([this.open.text], { type: "application/octet-stream" }));
    h("a", { href, download: this.open.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  async show() {
    const form = { name: this.open.name, problem: null };
    this.panel = sheet("Drafts", () => this.draw(form), "narrow");
    await this.sync().catch(complain);
    this.files = (await this.shell.ask("files").catch(complain))?.files ?? [];
    this.panel.refresh();
  }

  draw(form) {
    const attempt = (work, done) =>
      work.then(done, ({ message }) => {
        form.problem = message;
        this.panel.refresh();
      });
    const openWith = (get) =>
      attempt(this.open.save().then(get), (file) => {
        this.take(file);
        this.panel.close();
      });
    const rename = () => attempt(this.rename(form.name), () => this.panel.close());
    const group = (label, prefix) => {
      const files = this.files.filter(({ key }) => key.startsWith(prefix));
      const options = files.map(({ key, name }) => h("option", { value: key }, name));
      return options.length > 0 && h("optgroup", { label }, options);
    };
    const draft = ({ name }) =>
      h(
        "li.draft",
        { key: name },
        h("button.place", { onclick: () => openWith(() => this.shell.ask("open_draft", { name })) }, name),
        name === this.open.name && h("span.tag", {}, "open"),
        h(
          "button.quiet",
          { "aria-label": `Delete ${name}`, onclick: () => attempt(this.delete(name)) },
          "Delete",
        ),
      );
    const read = ({ target: { value: key } }) => key && openWith(() => this.copy(key));
    return [
      h(
        ".toolbar",
        { key: "name" },
        h("input", {
          "aria-label": "Name of the file",
          value: form.name,
          spellcheck: "false",
          oninput: (event) => (form.name = event.target.value),
          onkeydown: (event) => void (event.key === "Enter" && rename()),
        }),
        h("button.action", { onclick: rename }, "Rename"),
        h("button.action", { onclick: () => this.download() }, "Download"),
      ),
      form.problem && h("p.problem.error", { role: "alert" }, form.problem),
      h("ul", {}, this.listed.map(draft)),
      h(
        ".toolbar",
        { key: "new" },
        h("button.action.primary", { onclick: () => openWith(() => this.blank()) }, "New draft"),
        h(
          "select",
          { "aria-label": "Open a file", value: "", onchange: read },
          h("option", { value: "" }, "Copy a file…"),
          group("In the served folder", "file:"),
          group("Shipped", "shipped:"),
        ),
      ),
      h("small.muted.path", {}, "Drafts are saved as you type, in ", h("code", {}, this.folder)),
    ];
  }
}
