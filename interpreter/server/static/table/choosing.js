// Narrows the legal moves down to one: a card or a verb first, and then an argument at a time.

export const sameArgument = (one, other) =>
  one.kind === other.kind && one.name === other.name && (one.zone ?? null) === (other.zone ?? null);

export class Choosing {
  /** `make(move)` is called when a choice leaves one whole move. */
  constructor(moves, legend, make) {
    Object.assign(this, { moves, legend, make, steps: [], staged: null });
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
    this.staged = null;
    this.steps = this.steps[0]?.copy === copy ? [] : [{ verb: null, args: [card], copy }];
  }

  /** Only a button makes a move. A tap `onTable` that would finish one stages it, to be confirmed. */
  take({ verb, arg }, onTable = false, copy = null) {
    const step = { verb, args: arg ? [...this.step.args, arg] : this.step.args, copy: this.step.copy };
    const left = this.matching(step);
    const whole = left.find((move) => move.args.length === step.args.length);
    this.staged = null;
    if (!whole || (left.length > 1 && arg)) this.steps.push(step);
    else if (onTable) this.staged = { move: whole, arg, copy };
    else this.make(whole);
  }

  back() {
    if (this.staged) this.staged = null;
    else this.steps.pop();
  }

  isStaged(option) {
    return Boolean(option && this.staged && sameArgument(option.arg, this.staged.arg));
  }

  /** What the rules call the argument that comes next. */
  label(verb, answering, asked) {
    const { args } = this.step;
    const own = asked?.labels[verb] ?? this.legend.verbs.get(verb)?.choices ?? [];
    const card = this.legend.cards.get(
      args.slice(0, own.length).findLast((arg) => arg.kind === "card")?.name,
    );
    return [...own, ...(card?.[answering ? "answer" : "play"] ?? [])][args.length] ?? "";
  }

  /** Whose zones the rows on offer stand for. A move does not say, so null unless the table makes it plain. */
  rowOwner(view) {
    const rows = this.options().filter(({ arg }) => arg?.kind === "row");
    if (!rows.length) return null;
    const { args } = this.step;
    const families = this.legend.cards.get(args[0]?.name)?.families ?? [];
    const named = args.filter((arg) => arg.kind === "player").map((arg) => arg.name);
    const involved = Object.values(view.stack.at(-1)?.fields ?? {}).flat();
    const suspects = view.players.filter(
      (name) => name === view.you || (named.length ? named : involved).includes(name),
    );
    if (suspects.length === 1 && rows.every(({ arg }) => families.includes(arg.name))) return view.you;
    const holdsAll = (owner) => {
      const zones = this.legend.zonesOf(owner).filter((zone) => view.zones[zone.key]);
      return rows.every(({ arg }) => zones.some((zone) => zone.row === arg.name));
    };
    const owners = suspects.filter(holdsAll);
    return owners.length === 1 ? owners[0] : null;
  }
}
