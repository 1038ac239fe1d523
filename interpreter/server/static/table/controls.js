// What a tap on a card, a zone or a player means just now. The drawing modules ask this, and keep no state.

import { Choosing } from "./choosing.js";
import { Picking } from "./picking.js";

export const PASS = "pass";

export class Controls {
  /** For one choice before the seat. `on` has `send(texts)`, `draft(texts)`, `think()` and `changed()`. */
  constructor(picture, legend, on) {
    Object.assign(this, { picture, legend, on });
    const inQuestion = (move) => picture.view.question.verbs.includes(move.verb);
    const picking =
      picture.picking &&
      picture.moves.filter(inQuestion).every((move) => move.args.every((card) => this.sees(card)));
    const asked = (move) => picking && inQuestion(move);
    const others = picture.moves.filter((move) => !asked(move) && !(this.answering && move.text === PASS));
    this.choosing = new Choosing(others, legend, (move) => this.make(move.text));
    this.picking = picking ? new Picking(picture.moves.filter(asked), { ...on, confirm: on.send }) : null;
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
    this.choosing.steps = [];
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

  /** `lit` if a tap on the card leads to a move, `chosen` if it has been tapped. */
  stateOf(card) {
    const { choosing, picking } = this;
    if (choosing.step.copy === card.copy || picking?.has(card.copy)) return "chosen";
    if (this.isArgument(card)) return "lit";
    if (choosing.begun && choosing.matching().length) return "";
    return picking?.moveFor(card) || choosing.leads(card) ? "lit" : "";
  }

  isArgument(card) {
    return this.choosing.begun && this.choosing.optionFor(card) !== null;
  }

  tap(card) {
    const { choosing, picking } = this;
    if (this.isArgument(card)) return this.take(choosing.optionFor(card));
    if (picking && (picking.has(card.copy) || picking.moveFor(card))) {
      choosing.steps = [];
      picking.toggle(card, card.copy);
    } else {
      choosing.select(card, card.copy);
      if (this.picture.pause && choosing.begun && choosing.leads(card)) this.on.think();
    }
    this.on.changed();
  }

  take(option) {
    this.choosing.take(option);
    this.on.changed();
  }

  back() {
    if (this.choosing.begun) this.choosing.back();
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
