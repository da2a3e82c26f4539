/* global watchSocket */
/* exported OutOfDate */

const LATE_AFTER_MS = 1500;

/** Marks the whole page while what it shows may not belong to what the visitor has done. */
class OutOfDate {
  #late = new Set();
  #timers = new Map();

  constructor() {
    this.notice = Object.assign(document.createElement("p"), { className: "tp-out-of-date", role: "status" });
    this.notice.dataset.testid = "out-of-date";
    document.body.append(Object.assign(this.notice, { hidden: true }));
    watchSocket((waits) => this.hear(this, waits));
  }

  /** `waiter` is the socket or an editor. */
  hear(waiter, waits) {
    if (waits === this.#timers.has(waiter)) return;
    if (waits) return void this.#timers.set(waiter, setTimeout(() => this.#mark(waiter, true), LATE_AFTER_MS));
    clearTimeout(this.#timers.get(waiter));
    this.#timers.delete(waiter);
    if (this.#late.has(waiter)) this.#mark(waiter, false);
  }

  #mark(waiter, isLate) {
    if (isLate) this.#late.add(waiter);
    else this.#late.delete(waiter);
    this.notice.hidden = this.#late.size === 0;
    document.body.classList.toggle("tp-behind", !this.notice.hidden);
  }
}
