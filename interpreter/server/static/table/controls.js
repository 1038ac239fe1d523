// What a tap on a card, a zone or a player means just now. The drawing modules ask this, and keep no state.

import { Choosing } from "./choosing.js";
import { Picking } from "./picking.js";

export const PASS = "pass";

export class Controls {
  /** For one choice before the seat. `on` has the requests to the server, and `changed()`. */
  constructor(picture, legend, on, drafts) {
    Object.assign(this, { picture, legend, on, drafts, reasons: new Map() });
    const inQuestion = (move) => picture.view.question.verbs.includes(move.verb);
    const picking =
      picture.picking &&
      picture.moves.filter(inQuestion).every((move) => move.args.every((card) => this.sees(card)));
    const asked = (move) => picking && inQuestion(move);
    const others = picture.moves.filter((move) => !asked(move) && !(this.answering && move.text === PASS));
    this.choosing = new Choosing(others, legend, (move) => this.make(move.text));
    this.picking = picking ? this.resume(picture.moves.filter(asked)) : null;
  }

  /** Of several like cards, the one that was picked may have gone. Another then stands for it. */
  resume(moves) {
    const { picture, drafts, on } = this;
    const taken = new Set();
    const picks = drafts.picksFor(picture.view).map(({ move, copy }) => {
      const [card] = move.args;
      const like = card
        ? this.cardsOf(card.zone).filter((c) => c.name === card.name && !taken.has(c.copy))
        : [];
      const now = (like.find((c) => c.copy === copy) ?? like[0])?.copy ?? null;
      taken.add(now);
      return { move, copy: now };
    });
    const keep = (picks, sentAt) => drafts.keep(picture.view, picks, sentAt);
    const confirm = async (texts, picks) => {
      keep(picks, picture.ticket);
      this.choosing.steps = [];
      if (await on.send(texts)) return;
      keep(picks);
      on.refused();
    };
    return new Picking(moves, picture, picks, { ...on, keep, confirm });
  }

  get answering() {
    return this.picture.view.question?.kind === "answers";
  }

  /** Whether a card that a move names is in sight, and so can be tapped. */
  sees({ name, zone }) {
    return this.picture.view.zones[zone]?.includes(name) ?? false;
  }

  /** While others move, a card that is being read stays selected, and a move that is always open stays begun. */
  carryOn({ choosing }) {
    const { view, moves } = this.picture;
    const { args, copy } = choosing.step;
    const asked = this.answering ? moves.length > 0 : view.question?.waiting.includes(view.you);
    const stands = copy
      ? this.cardsOf(args[0].zone).some((card) => card.copy === copy) && choosing.steps.length === 1
      : this.choosing.matching(choosing.step).length > 0;
    if (stands && !asked && !view.over) this.choosing.steps = choosing.steps;
  }

  make(text) {
    Object.assign(this.choosing, { steps: [], staged: null });
    this.on.send([text]);
  }

  /** The cards of a zone. `copy` names one card, and stays the same while others come and go. */
  cardsOf(key) {
    const names = this.picture.view.zones[key] ?? [];
    const links = this.picture.view.attached.filter((link) => link.zone === key);
    const seen = new Map();
    return names.map((name, at) => {
      seen.set(name, (seen.get(name) ?? 0) + 1);
      const host = names[links.find((link) => link.card === at)?.host];
      return { kind: "card", name, zone: key, copy: `${key} ${name} ${seen.get(name)}`, host };
    });
  }

  /** `lit` if a tap on the card leads to a move, `selected` if it is being read, `chosen` if it is picked. */
  stateOf(card) {
    const { choosing, picking } = this;
    if (choosing.staged?.copy === card.copy || picking?.has(card.copy)) return "chosen";
    if (choosing.step.copy === card.copy) return "selected";
    if (this.isArgument(card)) return "lit";
    if (choosing.begun && choosing.matching().length) return "";
    return picking?.moveFor(card) || choosing.leads(card) ? "lit" : "";
  }

  isArgument(card) {
    return this.choosing.begun && this.choosing.optionFor(card) !== null;
  }

  /** It makes no move, and tells the other seats nothing. */
  tap(card) {
    const { choosing, picking } = this;
    if (this.isArgument(card)) return this.point(choosing.optionFor(card), card.copy);
    if (picking && (picking.has(card.copy) || picking.moveFor(card))) {
      choosing.steps = [];
      picking.toggle(card, card.copy);
    } else {
      choosing.select(card, card.copy);
      if (choosing.begun) this.askWhyNot(card);
    }
    this.on.changed();
  }

  async askWhyNot({ name, zone }) {
    const key = `${zone} ${name}`;
    if (this.reasons.has(key) || this.picture.view.over) return;
    const reply = await this.on.why(name, zone);
    if (!reply) return;
    this.reasons.set(key, reply.reasons);
    this.on.changed();
  }

  /** Each verb that is closed to the selected card, with the reason. */
  get closed() {
    const { verb, args } = this.choosing.step;
    return Object.entries(
      (verb === null && args[0] && this.reasons.get(`${args[0].zone} ${args[0].name}`)) || {},
    );
  }

  take(option) {
    this.choosing.take(option);
    this.on.changed();
  }

  point(option, copy) {
    this.choosing.take(option, true, copy);
    this.on.changed();
  }

  back() {
    if (this.choosing.begun || this.choosing.staged) this.choosing.back();
    else this.picking?.undo();
    this.on.changed();
  }

  optionForPlayer(name) {
    return this.choosing.optionFor({ kind: "player", name });
  }

  optionForZone(zone) {
    const option = zone.row !== null && this.choosing.optionFor({ kind: "row", name: zone.row });
    return option && this.choosing.rowOwner(this.picture.view) === zone.owner ? option : null;
  }
}
