// The connection to the server. It comes back by itself, and never sends a request twice.

const FINAL = 4000;
const LONGEST_WAIT = 3000;
const PROBE_EVERY = 20_000;
const PROBE_PATIENCE = 10_000;
const OFFLINE = "The server cannot be reached just now.";

export class Refusal extends Error {
  constructor(reply) {
    super(reply.error);
    this.stale = reply.stale ?? false;
    this.problems = reply.problems ?? [{ severity: "error", message: reply.error }];
  }
}

export class Socket {
  /** `on` has `frame(data)`, `down(reason)` while it tries again, and `ended(reason)` if it will not. */
  constructor(token, on) {
    Object.assign(this, { token, on, waiting: new Map(), count: 0, wait: 0, ready: false, closed: false });
    this.open();
    this.probing = setInterval(() => this.probe(), PROBE_EVERY);
    document.addEventListener("visibilitychange", () => document.hidden || this.probe());
  }

  /** A phone that has slept or changed networks can hold a dead connection without being told. */
  async probe() {
    if (!this.ready || this.closed) return;
    const { socket } = this;
    const timer = setTimeout(() => {
      socket.onclose = socket.onmessage = null;
      socket.close();
      this.lost({});
    }, PROBE_PATIENCE);
    await this.ask("ping").catch(() => {});
    clearTimeout(timer);
  }

  open() {
    if (this.closed) return;
    this.socket = new WebSocket(`ws://${location.host}/socket`);
    this.socket.onopen = () => this.socket.send(JSON.stringify({ token: this.token }));
    this.socket.onmessage = (event) => this.receive(JSON.parse(event.data));
    this.socket.onclose = (event) => this.lost(event);
  }

  receive(frame) {
    Object.assign(this, { ready: true, wait: 0 });
    if (frame.type !== "reply") return this.on.frame(frame);
    this.waiting.get(frame.id)?.(frame);
    this.waiting.delete(frame.id);
  }

  lost({ code, reason }) {
    this.ready = false;
    for (const settle of this.waiting.values()) settle({ error: reason || OFFLINE });
    this.waiting.clear();
    if (this.closed) return;
    if (code === FINAL) return this.on.ended(reason);
    this.on.down(reason);
    this.wait = Math.min(this.wait * 2 + 200, LONGEST_WAIT);
    setTimeout(() => this.open(), this.wait);
  }

  /** Gives the reply, or throws a Refusal. */
  async ask(type, fields = {}) {
    if (!this.ready) throw new Refusal({ error: OFFLINE });
    const id = ++this.count;
    this.socket.send(JSON.stringify({ ...fields, type, id }));
    const reply = await new Promise((settle) => this.waiting.set(id, settle));
    if (reply.error) throw new Refusal(reply);
    return reply;
  }

  close() {
    this.closed = true;
    clearInterval(this.probing);
    this.socket.close();
  }
}
