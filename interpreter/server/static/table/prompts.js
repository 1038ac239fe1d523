// What the seat is being asked, in words and buttons. Each kind of prompt gives { title, detail, actions }.

import { h } from "../dom.js";
import { say } from "../say.js";
import { PASS } from "./controls.js";
import { closedButtons, optionButtons, verbButton } from "./options.js";

const QUICK_ANSWERS = 3;

const button = (label, onclick, kind = "") => h("button.action", { key: label, class: kind, onclick }, label);

function moveWords(legend, { verb, args }) {
  return [legend.verbTitle(verb), args.map((arg) => legend.word(arg)).join(", ")].join(" ").trim();
}

function viewButton(legend, card, reader) {
  const draw = () => h(".spread.single", {}, legend.card(card.name), h("p.unseen", {}, card.text));
  return button(say("view"), () => reader.open(card.title, draw), "quiet");
}

/** What has been picked in a sealed question, or in a choice of several. */
function picksOf(legend, { picks, players }) {
  const names = picks.map((text) => text.split(/[ @]/)[1]).filter(Boolean);
  const kindOf = (name) => (players.includes(name) ? "player" : legend.rows.has(name) ? "row" : "name");
  return names.map((name) => legend.word({ kind: kindOf(name), name }));
}

function absent(seats) {
  return seats.filter((seat) => !seat.bot && !seat.here).map((seat) => seat.name);
}

function ended({ picture: { view } }) {
  const names = view.winners.filter((name) => name !== view.you);
  const results = Object.entries(view.results);
  const usual = ([name, result]) =>
    result === (view.winners.includes(name) ? 1 : view.winners.length ? -1 : 0);
  const lost = results.length > 0 && results.every(([, result]) => result < 0);
  const key = view.winners.includes(view.you)
    ? names.length
      ? "you_win_with"
      : "you_win"
    : names.length
      ? "they_win"
      : lost
        ? "nobody_wins"
        : "drawn";
  const ranked = results.sort((one, other) => other[1] - one[1]);
  return {
    title: say(key, { names, count: names.length }),
    detail:
      !results.every(usual) && ranked.map(([name, result]) => say("result", { name, result })).join(" · "),
    kind: "ended",
  };
}

function chosen(controls, reader) {
  const { choosing, legend } = controls;
  const { staged } = choosing;
  const { verb, args } = staged?.move ?? choosing.step;
  const card = legend.cards.get(args.findLast((arg) => arg.kind === "card")?.name);
  const next = !staged && choosing.options().find(({ arg }) => arg?.kind === "card");
  const confirm = () => {
    controls.make(staged.move.text);
    controls.on.changed();
  };
  return {
    title: verb ? moveWords(legend, { verb, args }) : card.title,
    detail: [card ? card.text : legend.verbs.get(verb).text, next && say("choose_card")]
      .filter(Boolean)
      .join(" "),
    actions: staged
      ? button(say("confirm"), confirm, "primary")
      : [closedButtons(controls), optionButtons(controls)],
    asides: [card && viewButton(legend, card, reader), button(say("back"), () => controls.back(), "quiet")],
    kind: choosing.matching().length ? "asked" : "",
  };
}

function answerButton(controls, label, text, kind) {
  const pressed = String(controls.picture.pause?.chosen === text);
  const onclick = () => {
    controls.make(text);
    controls.on.changed();
  };
  return h("button.action", { key: text, class: kind, "aria-pressed": pressed, onclick }, label);
}

function answerButtons(controls) {
  const { moves } = controls.choosing;
  const quick = moves.filter(
    (move) => moves.length <= QUICK_ANSWERS || move.text === controls.picture.pause?.chosen,
  );
  return [
    quick.map((move) => answerButton(controls, moveWords(controls.legend, move), move.text, "primary")),
    moves.length > QUICK_ANSWERS && optionButtons(controls),
  ];
}

function answering(controls) {
  const asked = controls.picture.moves.some((move) => move.text === PASS);
  if (!asked) return { title: say("any_answers"), detail: say("may_be_thinking") };
  const actions = [answerButtons(controls), answerButton(controls, say("pass"), PASS)];
  return { title: say("do_you_answer"), actions, kind: "asked" };
}

function paused(controls) {
  const { pause, seats, moves, view } = controls.picture;
  const answer = moves.find((move) => move.text === pause.chosen);
  const away = absent(seats);
  const detail = [
    pause.thinking && say("waits_for_you"),
    answer && say("answer_chosen", { move: moveWords(controls.legend, answer) }),
    pause.phase === "away" &&
      away.length > 0 &&
      say("waits_for_absent", { names: away, count: away.length, seconds: pause.seconds }),
    pause.phase === "extended" && say("time_asked"),
    say(moves.length && !pause.chosen ? "hold_an_answer" : "pause"),
  ].find(Boolean);
  // No button takes the place of another, since there is little time to look before a tap.
  const actions = [
    answerButtons(controls),
    (moves.length > 0 || pause.thinking) && answerButton(controls, say("pass"), PASS),
    h(
      "button.action",
      { key: "time", disabled: pause.thinking, onclick: controls.on.think },
      say("more_time"),
    ),
  ];
  const watching = view.out.includes(view.you) || seats.some((seat) => seat.name === view.you && seat.bot);
  return {
    title: say("any_answers"),
    detail,
    actions: watching ? [] : actions,
    kind: moves.length ? "asked" : "",
  };
}

function tally(legend, names, owed) {
  const worth = legend.worth(names);
  if (owed !== null) return say("paid_of", { paid: legend.amount(worth), owed: legend.amount(owed) });
  if (!names.length) return h("span.muted", {}, say("none_picked"));
  if (names.length === 1) return legend.cardTitle(names[0]);
  return [say("cards", { count: names.length }), worth !== 0 && legend.amount(worth)]
    .filter(Boolean)
    .join(" · ");
}

function picking(controls, reader) {
  const { picking, legend, picture } = controls;
  const picked = picking.picks.map((pick) => pick.move).filter((move) => move.args.length);
  const namesFor = (verb) => picked.filter((move) => move.verb === verb).map((move) => move.args[0].name);
  const verbs = [...new Set([...picked.map((move) => move.verb), picking.verb])].filter(Boolean);
  const totals = verbs.map((verb) =>
    h(
      "output.total",
      { key: verb },
      verbs.length > 1 && `${legend.verbTitle(verb)} `,
      h("b", {}, tally(legend, namesFor(verb), picture.owed)),
    ),
  );
  const verb = picking.verb ?? picking.bare[0].verb;
  // The prompt follows the draft from question to question, but does not count down beside the total.
  const asked = picking.asked.line === picture.asked.line ? picture.asked : picking.asked;
  // A move that does not finish a draft gives it up, and stands apart.
  const finishes = (move) => picking.asked.finishing.includes(move.verb);
  const bare = (move, primary) => verbButton(legend, move.verb, () => picking.add(move), primary);
  const [finishing, leaving] = [
    picking.bare.filter(finishes),
    picking.bare.filter((move) => !finishes(move)),
  ];
  const confirm = { key: "confirm", disabled: !picking.complete, onclick: () => picking.confirm() };
  const last = legend.cards.get(picked.at(-1)?.args[0].name);
  return {
    title: asked.prompt,
    detail: [
      picking.complete &&
        picture.owed !== null &&
        legend.worth(namesFor(verb)) >= picture.owed &&
        say("enough"),
      picking.swapping && last?.text,
      picture.view.question.kind === "sealed" && say("in_secret"),
      picking.verb && asked.worded ? say("tap_to_pick") : legend.verbs.get(verb).text,
    ].find(Boolean),
    asides: last && [viewButton(legend, last, reader), button(say("undo"), () => picking.undo(), "quiet")],
    actions: [
      leaving.map((move) => bare(move, !picking.verb && picking.bare.length === 1)),
      picking.verb && h(".totals", {}, totals),
      optionButtons(controls),
      finishing.map((move) => bare(move, picked.length > 0 || !picking.verb)),
      picking.verb && !finishing.length && h("button.action.primary", confirm, say("confirm")),
    ],
    kind: "asked",
  };
}

function asked(controls) {
  const { legend, picture } = controls;
  const { question } = picture.view;
  const moves = picture.moves.filter((move) => question.verbs.includes(move.verb));
  const open = moves.filter((move) => !picture.asked.finishing.includes(move.verb));
  const verbs = [...new Set((open.length ? open : moves).map((move) => move.verb))];
  const cards = open.some(({ args }) => args[0]?.kind === "card");
  // The prompt may name moves that are all used up, so what is left speaks for itself.
  const spent = !open.length;
  const picks = picksOf(legend, picture.view);
  return {
    title: spent ? say("nothing_to_play") : question.prompt,
    detail: [
      picks.length > 0 && say("chosen_so_far", { picks }),
      verbs.length === 1 && legend.verbs.get(verbs[0]).text,
      cards && say("choose_lit_card"),
    ].find(Boolean),
    actions: optionButtons(controls),
    kind: "asked",
    spent,
  };
}

function waiting(controls) {
  const { legend, picture, drafts } = controls;
  const { view, seats } = picture;
  const titles = (names) =>
    names.filter((name) => legend.cards.has(name)).map((name) => legend.cardTitle(name));
  const sealed = picksOf(legend, view);
  const kept = titles(drafts.waiting.map(({ move }) => move.args[0]?.name));
  const away = absent(seats).filter((name) => view.question.waiting.includes(name));
  return {
    title: say("waiting_for", { names: view.question.waiting }),
    detail: [
      seats.some((seat) => seat.name === view.you && seat.bot) && say("bot_stands_in"),
      view.out.includes(view.you) && say("you_are_out"),
      away.length > 0 && say("are_away", { names: away, count: away.length }),
      view.picks.length > 0 && say(sealed.length ? "sealed_pick" : "sealed_nothing", { cards: sealed }),
      kept.length > 0 && say("picks_kept", { cards: kept }),
    ]
      .filter(Boolean)
      .join(" "),
    actions: optionButtons(controls),
  };
}

function standing(controls, reader) {
  const { view, pause, moves } = controls.picture;
  if (view.over) return ended(controls);
  if (pause) return paused(controls);
  if (controls.answering) return answering(controls);
  if (controls.picking && moves.length) return picking(controls, reader);
  return view.question.waiting.includes(view.you) && moves.length ? asked(controls) : waiting(controls);
}

export function prompt(controls, reader) {
  const { choosing, legend } = controls;
  if (!choosing.begun && !choosing.staged) return standing(controls, reader);
  const own = chosen(controls, reader);
  const reading = choosing.step.verb === null && !choosing.staged;
  if (!controls.answering && !(controls.picking && reading && !choosing.matching().length)) return own;
  // Reading a card takes away neither the buttons of an answer nor those that confirm a draft.
  const { title, actions = [], kind } = standing(controls, reader);
  if (!reading) return { ...own, actions: [own.actions, actions.slice(1)] };
  const card = legend.cards.get(choosing.step.args[0].name);
  const text = controls.closed[0]?.[1] ?? card.text;
  return { title, detail: say("card_text", { card: card.title, text }), asides: own.asides, actions, kind };
}
