// Runs before a seat's page. `playToTheEnd()` taps at random, and gives every text that the page has had.
/* global document, window, MutationObserver, WebSocket, setTimeout */

const WATCHED = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ["title", "aria-label"],
};
const texts = new Set();
let unanswered = 0;
let othersChoose = false;

window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    this.addEventListener("message", ({ data }) => {
      const { type, view } = JSON.parse(data);
      if (type === "reply") unanswered -= 1;
      if (type === "picture") othersChoose = view.question?.waiting.some((name) => name !== view.you);
    });
  }

  send(data) {
    unanswered += "id" in JSON.parse(data);
    super.send(data);
  }
};

function note(node) {
  texts.add(node.nodeValue).add(node.title).add(node.ariaLabel);
  node.childNodes.forEach(note);
}

function choices() {
  const find = (selector) => [...document.querySelectorAll(selector)];
  const onward = find(".dock .lit, .dock .actions button:enabled:not(.closed)");
  return onward.length ? onward : find(".dock .prompt-facts button");
}

window.playToTheEnd = async (most) => {
  const screen = document.querySelector(".screen");
  note(screen);
  new MutationObserver((changes) => {
    texts.add(document.title);
    for (const { type, target, addedNodes } of changes)
      (type === "childList" ? addedNodes : [target]).forEach(note);
  }).observe(screen, WATCHED);
  const deadline = Date.now() + most * 1000;
  let [ticket, state] = [null, 0];
  while (!document.querySelector(".prompt.ended")) {
    if (Date.now() > deadline) throw new Error(`No end: ${document.querySelector(".dock").innerText}`);
    await new Promise((wake) => setTimeout(wake, 10));
    if (unanswered || othersChoose || !document.querySelector(".prompt.asked")) continue;
    // Seeded at each question, so that the game is the same however fast the server is.
    if (ticket !== screen.dataset.ticket) state = parseInt((ticket = screen.dataset.ticket).slice(0, 7), 16);
    state = (state * 48271) % 2147483647;
    screen.classList.remove("settling");
    const all = choices();
    all[state % all.length].click();
  }
  // The whole story, with any sentence that a tap has hurried past.
  document.querySelector(".bar button:nth-of-type(2)").click();
  await new Promise((wake) => setTimeout(wake));
  return [...texts].join(" ");
};
