// Shows the scenes that led to the latest picture, one after the other. Only the felt and the story lag:
// the dock is always in the present, and a tap anywhere brings the rest up to it.

const LONGEST_LAG = 5; // Seconds of waiting scenes, beyond which those that are not held are hurried.
const HURRIED = 0.15;

const sameCards = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** A picture of a scene, with no moves. Counters, and most gauges, are known only before and after a move. */
function pictureOf(scene, before, after, isLast) {
  const base = isLast ? after : before;
  const entries = Object.entries({ ...after.view.zones, ...scene.zones });
  const zones = Object.fromEntries(entries.filter(([, cards]) => cards.length));
  const gaugeOf = (key) =>
    scene.gauges[key] ??
    [after, before].find(({ view }) => sameCards(view.zones[key], zones[key]))?.gauges[key];
  return {
    ...base,
    view: { ...base.view, zones, attached: scene.attached, question: null },
    gauges: Object.fromEntries(Object.keys(zones).map((key) => [key, gaugeOf(key)])),
    told: scene.told,
    moves: [],
    picking: false,
  };
}

export class Replay {
  constructor(changed) {
    Object.assign(this, { changed, waiting: [], scene: null });
  }

  /** The picture to draw instead of the latest, or null. The last scene is always the present. */
  get past() {
    return this.waiting.length ? this.scene.picture : null;
  }

  add(before, after) {
    const { scenes } = after;
    for (const scene of scenes)
      this.waiting.push({ ...scene, picture: pictureOf(scene, before, after, scene === scenes.at(-1)) });
    if (!this.scene) this.advance();
  }

  advance() {
    this.scene = this.waiting.shift() ?? null;
    if (!this.scene) return;
    const lag = this.waiting.reduce((sum, { seconds }) => sum + seconds, 0);
    const seconds = lag > LONGEST_LAG && !this.scene.held ? HURRIED : this.scene.seconds;
    this.timer = setTimeout(() => {
      this.advance();
      if (this.scene) this.changed();
    }, seconds * 1000);
  }

  /** Returns whether anything was skipped. */
  skip() {
    const behind = this.past !== null;
    clearTimeout(this.timer);
    Object.assign(this, { waiting: [], scene: null });
    return behind;
  }
}
