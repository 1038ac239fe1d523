// What the seat is being asked, in words and buttons. Each kind of prompt gives { title, detail, actions }.

import { h, sheet } from "../dom.js";
import { listing, plural, titleOf } from "../words.js";
import { PASS } from "./controls.js";
import { optionButtons, verbButton } from "./options.js";

const QUICK_ANSWERS = 3;

const button = (label, onclick, kind = "") => h("button.action", { key: label, class: kind, onclick }, label);

function moveWords(legend, { verb, args }) {
  const word = ({ kind, name }) => ({ card: legend.cards, row: legend.rows })[kind]?.get(name).title ?? name;
  return [titleOf(verb), args.map(word).join(", ")].join(" ").trim();
}

function ended({ picture: { view } }) {
  const names = view.winners.map((name) => (name === view.you ? "you" : name));
  const verb = names.length > 1 || view.winners.includes(view.you) ? "win" : "wins";
  const winners = listing(names).replace(/^you\b/, "You");
  return { title: names.length ? `${winners} ${verb}!` : "The game is drawn.", kind: "ended" };
}

function chosen(controls) {
  const { choosing, legend } = controls;
  const { verb, args } = choosing.step;
  const card = args[0]?.kind === "card" && legend.cards.get(args[0].name);
  const enlarge = () =>
    sheet(card.title, () => h(".spread.single", {}, legend.card(card.name), h("p.unseen", {}, card.text)));
  const next = choosing.options().find(({ arg }) => arg?.kind === "card");
  return {
    title: verb ? moveWords(legend, { verb, args }) : card.title,
    detail: next ? "Choose a card." : card ? card.text : legend.verbs.get(verb).text,
    actions: optionButtons(controls),
    asides: [card && button("View", enlarge, "quiet"), button("Back", () => controls.back(), "quiet")],
    kind: choosing.matching().length ? "asked" : "",
  };
}

function answerButton(controls, label, text, kind) {
  const pressed = String(controls.picture.pause?.chosen === text);
  return h(
    "button.action",
    { key: text, class: kind, "aria-pressed": pressed, onclick: () => controls.make(text) },
    label,
  );
}

function answerButtons(controls) {
  const { moves } = controls.choosing;
  if (moves.length > QUICK_ANSWERS) return optionButtons(controls);
  return moves.map((move) => answerButton(controls, moveWords(controls.legend, move), move.text, "primary"));
}

function answering(controls) {
  const asked = controls.picture.moves.some((move) => move.text === PASS);
  if (!asked) return { title: "Any answers?", detail: "Somebody may be thinking." };
  const actions = [answerButtons(controls), answerButton(controls, "Pass", PASS)];
  return { title: "Do you answer?", actions, kind: "asked" };
}

function paused(controls) {
  const { pause, seats, moves, view } = controls.picture;
  const away = seats.filter((seat) => !seat.bot && !seat.here).map((seat) => seat.name);
  const answer = moves.find((move) => move.text === pause.chosen);
  const detail = [
    answer && `Your answer goes in when the pause ends: ${moveWords(controls.legend, answer)}.`,
    pause.thinking && "The table will wait for you, for up to a minute.",
    pause.phase === "away" && away.length > 0 && `Waiting for ${listing(away)} to come to the table.`,
    pause.phase === "extended" && "Somebody has asked for more time.",
    moves.length && !pause.chosen
      ? "You hold an answer."
      : "Play waits a moment, whether or not anybody has one.",
  ].find(Boolean);
  // No button takes the place of another, since there is little time to look before a tap.
  const actions = [
    answerButtons(controls),
    (moves.length > 0 || pause.thinking) && answerButton(controls, "Pass", PASS),
    h("button.action", { key: "time", disabled: pause.thinking, onclick: controls.on.think }, "More time"),
  ];
  const watching = seats.some((seat) => seat.name === view.you && seat.bot);
  return {
    title: "Any answers?",
    detail,
    actions: watching ? [] : actions,
    kind: moves.length ? "asked" : "",
  };
}

function tally(legend, names, owed) {
  const worth = legend.worth(names);
  if (owed !== null) return `${legend.amount(worth)} of ${legend.amount(owed)}`;
  if (!names.length) return h("span.muted", {}, "None picked");
  if (names.length === 1 && !worth) return legend.cardTitle(names[0]);
  return [plural(names.length, "card"), worth !== 0 && legend.amount(worth)].filter(Boolean).join(" · ");
}

function picking(controls) {
  const { picking, legend, picture } = controls;
  const picked = picking.picks.map((pick) => pick.move).filter((move) => move.args.length);
  const namesFor = (verb) => picked.filter((move) => move.verb === verb).map((move) => move.args[0].name);
  const verbs = [...new Set([...picked.map((move) => move.verb), picking.verb])].filter(Boolean);
  const totals = verbs.map((verb) =>
    h(
      "output.total",
      { key: verb },
      verbs.length > 1 && `${titleOf(verb)} `,
      h("b", {}, tally(legend, namesFor(verb), picture.owed)),
    ),
  );
  const { kind } = picture.view.question;
  const finishes = (move) =>
    move === picking.bare.at(-1) && (picked.length > 0 || kind === "sealed" || !picking.verb);
  const verb = picking.verb ?? picking.bare[0].verb;
  const confirm = { key: "confirm", disabled: !picking.complete, onclick: () => picking.confirm() };
  return {
    title: `${titleOf(verb)}${kind === "sealed" ? ", in secret" : ""}`,
    detail: legend.verbs.get(verb).text,
    actions: [
      picking.verb && h(".totals", {}, totals),
      picking.picks.length ? button("Undo", () => picking.undo()) : optionButtons(controls),
      picking.bare.map((move) => verbButton(legend, move.verb, () => picking.add(move), finishes(move))),
      picking.verb && !picking.bare.length && h("button.action.primary", confirm, "Confirm"),
    ],
    kind: "asked",
  };
}

function asked(controls) {
  const { legend, picture, choosing } = controls;
  const { view } = picture;
  const verbs = view.question.verbs.filter((verb) => picture.moves.some((move) => move.verb === verb));
  const cards = choosing.options().some(({ arg }) => arg?.kind === "card");
  return {
    title: view.current === view.you && view.turn > 0 ? "Your turn" : "Your move",
    detail: cards ? "Choose a card that is lit." : verbs.length === 1 && legend.verbs.get(verbs[0]).text,
    actions: optionButtons(controls),
    kind: "asked",
  };
}

function waiting(controls) {
  const { legend, picture } = controls;
  const { view, seats } = picture;
  const picks = view.picks.map((text) => text.split(/[ @]/)[1]).filter((name) => legend.cards.has(name));
  const sealed = picks.length ? listing(picks.map((name) => legend.cardTitle(name))) : "no cards";
  const standIn = seats.some((seat) => seat.name === view.you && seat.bot);
  return {
    title: `Waiting for ${listing(view.question.waiting)}`,
    detail: standIn ? "A bot is playing your seat." : view.picks.length > 0 && `Your sealed pick: ${sealed}.`,
    actions: optionButtons(controls),
  };
}

export function prompt(controls) {
  const { view, pause, moves } = controls.picture;
  if (controls.choosing.begun) return chosen(controls);
  if (view.over) return ended(controls);
  if (pause) return paused(controls);
  if (controls.answering) return answering(controls);
  if (controls.picking && moves.length) return picking(controls);
  return view.question.waiting.includes(view.you) && moves.length ? asked(controls) : waiting(controls);
}
