const ROUTE = "_tokenprism/keystroke";
const RETRY_MS = 2000;
const TIME_OUT_MS = 30000;
const AFTER_CLICK_MS = 1500;

// A rerun stops the one before it, and a button's click that was not yet handled is lost with it.
let noRerunUntil = 0;
document.addEventListener(
  "click",
  (event) => {
    if (event.target.closest("button")) noRerunUntil = Date.now() + AFTER_CLICK_MS;
  },
  true,
);

/** A message with only what differs from `last`, which the server has. See `EditorText.whole`. */
function asEdit(message, last) {
  if (!last) return message;
  const { text } = message;
  const [head, tail] = sharedEnds(last.text, text);
  return { ...message, text: text.slice(head, text.length - tail), after: last.number, keep: [head, tail] };
}

/** Sends the first key at once, and then only the newest text while an answer is under way. */
class Channel {
  /** `compose()` gives the message to send now; `show` takes each answer. */
  constructor(compose, show) {
    Object.assign(this, { compose, show, number: 0, serial: 0 });
    this.waiting = this.queued = this.pageIsBehind = false;
  }

  /** Take what came with a rerun of the page. */
  update(component) {
    const { key } = component.data;
    const restarted = this.component && key !== this.component.data.key;
    Object.assign(this, { component, closed: false });
    if (restarted) Object.assign(this, { serial: 0, heard: null, waiting: false, pageIsBehind: true });
    this.#hear(component.data);
    if (restarted) this.send();
  }

  async send() {
    clearTimeout(this.pause);
    this.queued = true;
    if (this.waiting) return;
    const message = this.compose();
    this.queued = false;
    clearTimeout(this.retry);
    if (!this.closed) window.tokenprismOutOfDate?.hear(this, true);
    // Taken from the clock, so that it also exceeds the numbers of an earlier mount.
    message.number = this.number = Math.max(this.number + 1, Date.now());
    this.waiting = true;
    const headers = { "X-Editor": this.component.data.key };
    const { base } = this.component.data;
    const route = base ? `/${base}/${ROUTE}` : ROUTE;
    const signal = AbortSignal.timeout(TIME_OUT_MS);
    const body = JSON.stringify(asEdit(message, this.heard));
    this.heard = null;
    const answer = await fetch(route, { method: "POST", headers, body, signal })
      .then((response) => response.json())
      .catch(() => null);
    // The server has restarted meanwhile, and a newer message has gone to its new key.
    if (headers["X-Editor"] !== this.component.data.key) return;
    if (answer?.answers === message.number) this.heard = message;
    if (answer) return this.#hear(answer);
    // The slow way, which reruns the page. Nothing waits on it, since the connection may be down.
    this.component.setStateValue("message", message);
    this.waiting = false;
    if (this.queued) return this.send();
    if (!this.closed) this.retry = setTimeout(() => this.send(), RETRY_MS);
  }

  #hear(answer) {
    // Answers come by two ways, so one may overtake another.
    if (answer.serial <= this.serial) return;
    this.serial = answer.serial;
    if (answer.answers >= this.number) {
      this.waiting = false;
      this.#stopWaiting();
    }
    this.show(answer, !this.waiting && !this.queued);
    if (this.waiting) return;
    if (this.queued) return this.send();
    if (this.pageIsBehind) this.#rerunAfter(answer.pause);
  }

  #rerunAfter(milliseconds) {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      if (Date.now() < noRerunUntil) return this.#rerunAfter(noRerunUntil - Date.now());
      this.pageIsBehind = false;
      this.component.setTriggerValue("paused", true);
    }, milliseconds);
  }

  #stopWaiting() {
    clearTimeout(this.retry);
    window.tokenprismOutOfDate?.hear(this, false);
  }

  close() {
    this.closed = true;
    clearTimeout(this.pause);
    this.#stopWaiting();
  }
}
