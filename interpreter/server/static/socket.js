// The connection to the server. It comes back by itself, and never sends a request twice.

import { LANGUAGE, say } from "./say.js";

const FINAL = 4000;
const LONGEST_WAIT = 3000;
const PROBE_EVERY = 20_000;
const PROBE_PATIENCE = 10_000;
const WAKING_PATIENCE = 3000;
const CONNECT_PATIENCE = 5000;
const GREETING_PATIENCE = 60_000;
const OFFLINE = say("offline");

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
    document.addEventListener("visibilitychange", () => document.hidden || this.wake());
    addEventListener("online", () => this.wake());
  }

  wake() {
    if (this.ready) this.probe(WAKING_PATIENCE);
    else this.open();
  }

  /** A phone that has slept or changed networks can hold a dead connection without being told. */
  async probe(patience = PROBE_PATIENCE) {
    if (!this.ready || this.closed) return;
    const { socket } = this;
    const timer = setTimeout(() => this.socket === socket && this.lost({}), patience);
    await this.ask("ping").catch(() => {});
    clearTimeout(timer);
  }

  /** Firefox delays each WebSocket that follows a failed one, so a plain request goes first.
   *  Safari can stay "connecting" after it wakes, so every stage has a time limit. */
  async open() {
    if (this.closed) return;
    this.abandon();
    const { signal } = (this.attempt = new AbortController());
    this.giveUpAfter(CONNECT_PATIENCE);
    const reached = await fetch("/", { method: "HEAD", cache: "no-store", signal }).catch(() => null);
    if (signal.aborted) return;
    if (!reached?.ok) return this.lost({});
    this.giveUpAfter(CONNECT_PATIENCE);
    this.socket = new WebSocket(`ws://${location.host}/socket`);
    this.socket.onopen = () => {
      this.giveUpAfter(GREETING_PATIENCE); // The server may first have to read a saved game back.
      this.socket.send(JSON.stringify({ token: this.token, lang: LANGUAGE }));
    };
    this.socket.onmessage = (event) => this.receive(JSON.parse(event.data));
    this.socket.onclose = (event) => this.lost(event);
  }

  giveUpAfter(patience) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.lost({}), patience);
  }

  /** Drops the connection, or the attempt at one, so that nothing more is heard from it. */
  abandon() {
    clearTimeout(this.timer);
    this.attempt?.abort();
    if (this.socket) Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    Object.assign(this, { socket: null, ready: false });
  }

  receive(frame) {
    clearTimeout(this.timer);
    Object.assign(this, { ready: true, wait: 0 });
    if (frame.type !== "reply") return this.on.frame(frame);
    this.waiting.get(frame.id)?.(frame);
    this.waiting.delete(frame.id);
  }

  lost({ code, reason }) {
    this.abandon();
    for (const settle of this.waiting.values()) settle({ error: reason || OFFLINE });
    this.waiting.clear();
    if (this.closed) return;
    if (code === FINAL) {
      this.close();
      return this.on.ended(reason);
    }
    this.on.down(reason);
    this.wait = Math.min(this.wait * 2 + 200, LONGEST_WAIT);
    this.timer = setTimeout(() => this.open(), this.wait);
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
    this.lost({});
  }
}
