// Tells a player who has put the phone down that the table waits for them. It never marks the chance to
// answer, since the whole room would then know who holds an answer.

import { kept } from "../kept.js";

const NOTES = [660, 880]; // Hertz.
const NOTE_SECONDS = 0.16;

export class Attention {
  constructor() {
    Object.assign(this, { called: false, chiming: kept.forGood.get("chime") === true });
  }

  /** Returns whether everybody knows that this seat is asked. */
  notice({ view, pause, moves }) {
    if (pause || view.question?.kind === "answers") return false;
    const asked = moves.length > 0 && Boolean(view.question?.waiting.includes(view.you));
    if (asked && !this.called) this.ring();
    return (this.called = asked);
  }

  toggleChime() {
    kept.forGood.set("chime", (this.chiming = !this.chiming));
    this.allowSound();
    this.ring();
  }

  /** A browser lets a page start sound only in a tap, and stops it again when the phone is locked. */
  allowSound() {
    if (!this.chiming) return;
    this.audio ??= new AudioContext();
    this.audio.resume();
  }

  ring() {
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([90, 60, 90]);
    if (!this.chiming || !this.audio) return;
    NOTES.forEach((frequency, at) => {
      const start = this.audio.currentTime + at * NOTE_SECONDS;
      const [tone, volume] = [new OscillatorNode(this.audio, { frequency }), new GainNode(this.audio)];
      volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.001, start + 2 * NOTE_SECONDS);
      tone.connect(volume).connect(this.audio.destination);
      tone.start(start);
      tone.stop(start + 2 * NOTE_SECONDS);
    });
  }
}
