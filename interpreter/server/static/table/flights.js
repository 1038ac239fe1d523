// Flies cards from zone to zone between two drawings. With reduced motion, it only marks where they arrive.

import { h } from "../dom.js";

const FLIGHT = 380; // Milliseconds, like the next.
const STAGGER = 60;
const MOST_FLIGHTS = 12;
const WIDTH = 52;

function surplus(zones, others) {
  return Object.entries(zones).flatMap(([zone, names]) => {
    const left = [...(others[zone] ?? [])];
    const stays = (name) => left.includes(name) && left.splice(left.indexOf(name), 1);
    return names.filter((name) => !stays(name)).map((name) => ({ zone, name }));
  });
}

/** What went where, as far as two views show. A hidden card (null) may be any card. */
export function transfers(before, after) {
  const [gone, come] = [surplus(before, after), surplus(after, before)];
  const found = [];
  const pair = (fits) => {
    for (const to of [...come]) {
      const from = gone.find((card) => fits(card, to));
      if (!from) continue;
      gone.splice(gone.indexOf(from), 1);
      come.splice(come.indexOf(to), 1);
      found.push({ from: from.zone, to: to.zone, name: to.name ?? from.name });
    }
  };
  pair((from, to) => from.name !== null && from.name === to.name);
  pair((from, to) => from.zone === to.zone && (from.name === null || to.name === null)); // Only turned over.
  pair((from, to) => from.name === null || to.name === null);
  return found.filter(({ from, to }) => from !== to);
}

export class Flights {
  constructor(screen) {
    Object.assign(this, { screen, zones: null, arrivals: new Set() });
  }

  /** Where a zone is drawn. The viewer's hand is in two places, of which the dock comes last. */
  find(zone) {
    const holders = [...this.screen.querySelectorAll("[data-zone]")];
    const element = holders.findLast((each) => each.dataset.zone === zone && each.offsetWidth > 0);
    const box = element?.getBoundingClientRect();
    return box && { element, x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }

  /** Call it before drawing `zones`, and call what it returns afterwards. */
  prepare(zones, legend) {
    const moved = this.zones && this.zones !== zones ? transfers(this.zones, zones) : [];
    this.zones = zones;
    if (moved.length) this.arrivals = new Set(moved.map(({ to }) => to));
    const still = document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches;
    const flying = still ? [] : moved.slice(0, MOST_FLIGHTS);
    const starts = flying.map(({ from }) => this.find(from));
    return () =>
      flying.forEach(({ to, name }, at) =>
        this.fly(legend.card(name), starts[at], this.find(to), at * STAGGER),
      );
  }

  fly(card, start, end, delay) {
    if (!start || !end) return;
    const ghost = h(".flight", { vars: { "card-width": `${WIDTH}px` } }, card);
    const at = ({ x, y }, scale) => `translate(${x}px, ${y}px) translate(-50%, -50%) scale(${scale})`;
    const frames = [
      { transform: at(start, 1), opacity: 1 },
      { transform: at(end, 1), opacity: 1, offset: 0.85 },
      { transform: at(end, 0.8), opacity: 0 },
    ];
    const landing = [...end.element.querySelectorAll(".card")].findLast(
      (each) => each.dataset.key === card.dataset.key,
    );
    if (card.dataset.key) landing?.animate({ opacity: [0, 0, 0, 0, 1] }, FLIGHT + delay);
    document.body.append(ghost);
    ghost.animate(frames, { duration: FLIGHT, delay, easing: "ease-out" }).onfinish = () => ghost.remove();
  }
}
