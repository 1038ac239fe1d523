// Cards picked one by one, which can be put back until they are confirmed. The server says what may follow.

import { sameArgument } from "./choosing.js";

export class Picking {
  /** `on` has `draft(texts)`, which asks the server, `keep(picks)`, `confirm(texts, picks)` and `changed()`.
   *  `picks` are those of an earlier draft, which stand if they are still legal. */
  constructor(moves, { owed, asked }, picks, on) {
    Object.assign(this, {
      on,
      owed,
      asked,
      first: moves,
      options: moves,
      picks,
      queue: Promise.resolve(),
    });
    this.offered = [];
    this.note();
    if (picks.length) this.change(() => this.picks);
  }

  /** Nothing more can be added, and all that is left is to confirm. */
  get complete() {
    return this.picks.length > 0 && this.options.length === 0;
  }

  /** The moves that stand alone, such as one that ends the picking. */
  get bare() {
    return this.options.filter((move) => !move.args.length);
  }

  get texts() {
    return this.picks.map((pick) => pick.move.text);
  }

  /** Remembers each card that the present verb has offered, so that cards do not jump about. */
  note() {
    const moves = this.options.filter((move) => move.args.length);
    const verb = moves[0]?.verb ?? this.verb;
    const picked = this.picks
      .map((pick) => pick.move)
      .filter((move) => move.verb === verb && move.args.length);
    const before = verb === this.verb ? this.offered : [];
    this.offered = [...before, ...[...picked, ...moves].map((move) => move.args[0])];
    this.offered = this.offered.filter((card, at, all) => all.findIndex((c) => sameArgument(c, card)) === at);
    this.verb = verb;
  }

  has(copy) {
    return this.picks.some((pick) => pick.copy === copy);
  }

  /** Where one card is all it takes, a tap on another changes the pick. */
  get swapping() {
    return this.complete && this.picks.length === 1 && this.owed === null;
  }

  moveFor(card) {
    const open = this.swapping ? this.first : this.options;
    return open.find((move) => move.args.length && sameArgument(move.args[0], card));
  }

  toggle(card, copy) {
    this.change(() => {
      if (this.has(copy)) return this.picks.filter((pick) => pick.copy !== copy);
      const move = this.moveFor(card);
      return move && [...(this.swapping ? [] : this.picks), { move, copy }];
    });
  }

  /** A move that stands alone is the confirmation, unless more picking follows it. */
  add(move) {
    const picks = () =>
      this.bare.some(({ text }) => text === move.text) && [...this.picks, { move, copy: null }];
    this.change(picks, true);
  }

  undo() {
    this.change(() => this.picks.slice(0, -1));
  }

  confirm() {
    this.queue = this.queue.then(() => this.complete && this.on.confirm(this.texts, this.picks));
  }

  /** Changes wait their turn, so that quick taps all count. */
  change(wanted, confirming = false) {
    this.queue = this.queue.then(async () => {
      const picks = wanted();
      const reply = picks && (await this.on.draft(picks.map((pick) => pick.move.text)));
      if (!reply) return;
      const kept = reply.picks.map((move) => move.text);
      if (confirming && !reply.options.length && kept.length === picks.length)
        return this.on.confirm(kept, this.picks);
      if (confirming && kept.length < picks.length) return this.change(() => this.picks);
      this.picks = picks.filter((pick) => pick.move.text === kept[0] && kept.shift());
      this.options = reply.options;
      this.asked = reply.asked ?? this.asked;
      this.on.keep(this.picks);
      this.note();
      this.on.changed();
    });
  }
}
