// The part of the lobby in which each seat is given to a person or a bot.

import { h } from "../dom.js";
import { kept } from "../kept.js";

const NAMES = ["Ann", "Bob", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal"];
const PAUSES = [
  [3, "3 seconds"],
  [2, "2 seconds"],
  [5, "5 seconds"],
  [10, "10 seconds"],
  [0, "No pause"],
];
const PACES = [
  [1, "Steady"],
  [2, "Slow"],
  [0.4, "Quick"],
  [0, "At once"],
];

export function freeName(taken) {
  const names = [...NAMES, ...taken.map((_, at) => `P${at + 1}`), `P${taken.length + 1}`];
  return names.find((name) => !taken.some((other) => other.toLowerCase() === name.toLowerCase()));
}

function select(label, choices, value, change) {
  const options = choices.map(([key, words]) => h("option", { value: key }, words));
  return h(
    "select",
    { "aria-label": label, value, onchange: (event) => change(event.target.value) },
    options,
  );
}

export function pauseSelect(value, change) {
  const choices = PAUSES.some(([seconds]) => seconds === value)
    ? PAUSES
    : [...PAUSES, [value, `${value} seconds`]];
  return select("Pause for answers", choices, value, (seconds) => change(Number(seconds)));
}

export class SeatsForm {
  constructor(hello, changed) {
    const first = { seats: [{ name: NAMES[0], bot: "" }], pause: PAUSES[0][0], pace: PACES[0][0] };
    Object.assign(this, { hello, changed, request: kept.forGood.get("seats") ?? first });
  }

  edit(change) {
    change(this.request);
    kept.forGood.set("seats", this.request);
    this.changed();
  }

  add() {
    const { seats } = this.request;
    seats.push({ name: freeName(seats.map((seat) => seat.name)), bot: this.hello.bots[0] });
  }

  row(seat, at, removable) {
    const players = [["", "A person"], ...this.hello.bots.map((name) => [name, `Bot: ${name}`])];
    return h(
      "li.chair",
      {},
      h("input", {
        "aria-label": `Name of seat ${at + 1}`,
        value: seat.name,
        maxlength: this.hello.limits.name,
        autocomplete: "off",
        oninput: (event) => this.edit(() => (seat.name = event.target.value)),
      }),
      select(`Player of seat ${at + 1}`, players, seat.bot, (bot) => this.edit(() => (seat.bot = bot))),
      h(
        "button.quiet",
        {
          "aria-label": `Remove seat ${at + 1}`,
          disabled: !removable,
          onclick: () => this.edit(({ seats }) => seats.splice(at, 1)),
        },
        "×",
      ),
    );
  }

  /** Seats are added to make up the fewest that the game takes, but none is taken away unasked. */
  draw([fewest, most] = [1, Infinity]) {
    const { seats, pause, pace } = this.request;
    while (seats.length < fewest) this.add();
    const setting = (title, text, field) =>
      h("label.setting", { key: title }, h("span", {}, h("b", {}, title), h("small", {}, text)), field);
    return [
      h(
        "ol.chairs",
        {},
        seats.map((seat, at) => this.row(seat, at, seats.length > fewest)),
      ),
      seats.length < most && h("button.action", { onclick: () => this.edit(() => this.add()) }, "Add a seat"),
      seats.filter((seat) => !seat.bot).length > 1 &&
        setting(
          "Pause for answers",
          "Whatever could be answered waits this long, so that a wait gives nobody's cards away.",
          pauseSelect(pause, (seconds) => this.edit((request) => (request.pause = seconds))),
        ),
      seats.some((seat) => seat.bot) &&
        setting(
          "Pace of the bots",
          "",
          select("Pace of the bots", PACES, pace, (seconds) =>
            this.edit((request) => (request.pace = Number(seconds))),
          ),
        ),
    ];
  }
}
