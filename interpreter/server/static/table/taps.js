// Keeps a tap from landing on something that the player has had no time to see.

import { h } from "../dom.js";

const DOUBLE_TAP = 450; // Milliseconds within which a second tap in one place is part of the first.
const SETTLING = 400; // Milliseconds for which the buttons of a new question take no tap.

export class TapGuard {
  constructor(screen) {
    this.screen = screen;
    this.shield = h(".shield", {
      // A handler makes it a target in its own right, so a browser does not pass the tap to a neighbour.
      onclick: (event) => this.cover(event.clientX, event.clientY),
    });
    this.shield.addEventListener("mousedown", (event) => event.preventDefault());
    screen.addEventListener("click", (event) => this.clicked(event), { capture: true });
    screen.addEventListener("keydown", (event) => {
      if (event.repeat && event.key === "Enter") event.preventDefault();
    });
  }

  clicked(event) {
    if (this.screen.classList.contains("settling") && event.target.closest(".actions")) {
      event.stopPropagation();
    } else if (event.target.closest(".slot")) {
      this.settled(); // Whoever taps a card has seen the question.
    }
    const byPointer = event.detail > 0;
    if (byPointer && event.target.closest("button")) this.cover(event.clientX, event.clientY);
  }

  /** A disc under the finger takes the second half of a double tap, whatever has appeared there. */
  cover(x, y) {
    Object.assign(this.shield.style, { left: `${x}px`, top: `${y}px` });
    document.body.append(this.shield);
    clearTimeout(this.covering);
    this.covering = setTimeout(() => this.shield.remove(), DOUBLE_TAP);
  }

  /** The buttons have changed by themselves, perhaps under a finger that was already coming down. */
  unsettle() {
    this.screen.classList.add("settling");
    clearTimeout(this.settling);
    this.settling = setTimeout(() => this.settled(), SETTLING);
  }

  settled() {
    this.screen.classList.remove("settling");
  }
}
