// Draws the cards on the table as large as will fit without scrolling.

// When not even small cards fit, the other seats show only the labels of their zones, as chips. The middle
// follows, then each other seat becomes one strip, and at last the viewer's own does too.
const STEPS = [
  ...[104, 92, 80, 70, 62, 55, 49, 45].map((width) => [width, "large"]),
  ...[39, 34].map((width) => [width, "small"]),
  ...[39, 34].map((width) => [width, "small chips"]),
  [34, "small chips middle"],
  [34, "small chips middle strips"],
  [34, "small chips middle strips own"],
  [34, "small chips middle strips own all"],
];

const SMALLEST_CARDS = STEPS.findLastIndex(([, size]) => size === "small");

export class Fitting {
  constructor(element) {
    Object.assign(this, { element, step: null });
  }

  /** Unless `afresh`, cards do not grow by just one step, so that the table does not pulse with each move.
   *  While something `passing` takes up room, they shrink if they must, but do not grow. */
  fit(afresh, passing) {
    const { element } = this;
    if (!element.clientHeight) return;
    const overflows = (step) => {
      const [width, size] = STEPS[step];
      element.style.setProperty("--pile-width", `${width}px`);
      element.dataset.size = size;
      return element.scrollHeight > element.clientHeight + 1;
    };
    let step = this.step ?? 0;
    // Chips and strips do not always save room, so the search for them starts again from the smallest cards.
    if (step > SMALLEST_CARDS && (!passing || afresh || overflows(step))) step = SMALLEST_CARDS;
    if (afresh || (!passing && (step !== this.step || (step > 1 && !overflows(step - 2)))))
      while (step > 0 && !overflows(step - 1)) step--;
    while (overflows(step) && step < STEPS.length - 1) step++;
    this.step = step;
  }
}
