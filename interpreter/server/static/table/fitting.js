// Draws the cards on the table as large as will fit without scrolling.

// When not even small cards fit, the other seats show only the labels of their zones.
const STEPS = [
  ...[104, 92, 80, 70, 62, 55, 49, 45].map((width) => [width, "large"]),
  ...[39, 34].map((width) => [width, "small"]),
  ...[45, 39, 34].map((width) => [width, "tight"]),
];

export class Fitting {
  constructor(element) {
    Object.assign(this, { element, step: 0 });
  }

  /** Cards grow again only `afresh`, so that the table does not pulse from move to move. */
  fit(afresh) {
    const { element } = this;
    if (!element.clientHeight) return;
    const overflows = (step) => {
      const [width, size] = STEPS[step];
      element.style.setProperty("--pile-width", `${width}px`);
      element.dataset.size = size;
      return element.scrollHeight > element.clientHeight + 1;
    };
    if (afresh) while (this.step > 0 && !overflows(this.step - 1)) this.step--;
    while (overflows(this.step) && this.step < STEPS.length - 1) this.step++;
  }
}
