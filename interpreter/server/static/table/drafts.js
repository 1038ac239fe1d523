// Keeps unconfirmed picks through interruptions and reloads, until the turn ends.

import { kept } from "../kept.js";

/** Names a question in a way that an interruption does not change. */
function nameOf({ question, stack }) {
  return JSON.stringify([question.kind, question.verbs, stack.map(({ event }) => event)]);
}

export class Drafts {
  constructor(table, player) {
    this.key = `picks.${table}.${player}`;
    this.state = kept.forTab.get(this.key) ?? { turn: null, drafts: {} };
  }

  /** Forgets what a new picture shows to be finished: another turn's picks, and those that were sent. */
  review({ view, ticket }) {
    const open = ([, { sentAt }]) =>
      view.turn === this.state.turn && !view.over && (sentAt ?? ticket) === ticket;
    this.store({
      turn: view.turn,
      drafts: Object.fromEntries(Object.entries(this.state.drafts).filter(open)),
    });
  }

  picksFor(view) {
    return this.state.drafts[nameOf(view)]?.picks ?? [];
  }

  /** The picks of the questions that have been interrupted. */
  get waiting() {
    return Object.values(this.state.drafts).flatMap(({ picks, sentAt }) => (sentAt ? [] : picks));
  }

  /** With `sentAt`, a ticket, they are kept only for as long as the question has not moved on. */
  keep(view, picks, sentAt = null) {
    this.store({ turn: view.turn, drafts: { ...this.state.drafts, [nameOf(view)]: { picks, sentAt } } });
  }

  store(state) {
    kept.forTab.set(this.key, (this.state = state));
  }
}
