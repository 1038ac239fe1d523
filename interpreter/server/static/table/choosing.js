// Narrows the legal moves down to one: a card or a verb first, and then an argument at a time.

export const sameArgument = (one, other) =>
  one.kind === other.kind && one.name === other.name && (one.zone ?? null) === (other.zone ?? null);

export class Choosing {
  /** `make(move)` is called when a choice leaves one whole move. */
  constructor(moves, legend, make) {
    Object.assign(this, { moves, legend, make, steps: [] });
  }

  /** What has been chosen so far. `copy` tells which of several like cards was tapped. */
  get step() {
    return this.steps.at(-1) ?? { verb: null, args: [], copy: null };
  }

  get begun() {
    return this.steps.length > 0;
  }

  matching({ verb, args } = this.step) {
    const fits = (move) => args.every((arg, at) => move.args[at] && sameArgument(arg, move.args[at]));
    return this.moves.filter((move) => (verb === null || move.verb === verb) && fits(move));
  }

  /** Each is a verb with the argument that could come next, or without one if the verb is all it takes. */
  options() {
    const { verb, args } = this.step;
    const found = new Map();
    for (const move of this.matching()) {
      const folded = verb === null && !args.length && this.legend.verbs.get(move.verb)?.anytime;
      const arg = folded ? null : (move.args[args.length] ?? null);
      found.set(JSON.stringify([move.verb, arg]), { verb: move.verb, arg });
    }
    return [...found.values()];
  }

  /** The one option that an argument could mean, for a tap on the table. */
  optionFor(arg) {
    const found = this.options().filter((option) => option.arg && sameArgument(option.arg, arg));
    return found.length === 1 ? found[0] : null;
  }

  leads(card) {
    return this.matching({ verb: null, args: [card] }).length > 0;
  }

  /** Any card can be selected, if only to read it. Selecting never makes a move. */
  select(card, copy) {
    this.steps = this.steps[0]?.copy === copy ? [] : [{ verb: null, args: [card], copy }];
  }

  take({ verb, arg }) {
    const step = { verb, args: arg ? [...this.step.args, arg] : this.step.args, copy: this.step.copy };
    const left = this.matching(step);
    const whole = left.find((move) => move.args.length === step.args.length);
    if (whole && (left.length === 1 || !arg)) this.make(whole);
    else this.steps.push(step);
  }

  back() {
    this.steps.pop();
  }

  /** What the rules call the argument that comes next. */
  label(verb, answering) {
    const { args } = this.step;
    const own = this.legend.verbs.get(verb)?.choices ?? [];
    const card = this.legend.cards.get(
      args.slice(0, own.length).findLast((arg) => arg.kind === "card")?.name,
    );
    return [...own, ...(card?.[answering ? "answer" : "play"] ?? [])][args.length] ?? "";
  }

  /** Whose zones the rows on offer stand for. A move does not say, so null unless the table makes it plain. */
  rowOwner(view) {
    const rows = this.options().filter(({ arg }) => arg?.kind === "row");
    const named = this.step.args.findLast((arg) => arg.kind === "player")?.name;
    if (!rows.length) return null;
    if (!named) return view.you;
    const holdsAll = (owner) => {
      const zones = this.legend.zonesOf(owner).filter((zone) => view.zones[zone.key]);
      return rows.every(({ arg }) => zones.some((zone) => zone.row === arg.name));
    };
    const owners = [named, view.you].filter(holdsAll);
    return owners.length === 1 ? owners[0] : null;
  }
}
