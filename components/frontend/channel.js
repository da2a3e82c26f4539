const PAUSE_MS = 250;
const RESEND_MS = 5000;

/** Sends the first key at once, and then only the newest text while an answer is under way. */
class Channel {
  /** `compose()` gives the message to send now, or null if there is none. */
  constructor(compose) {
    this.compose = compose;
    this.number = 0;
    this.waiting = false;
    this.queued = false;
    this.pageIsBehind = false;
  }

  send() {
    clearTimeout(this.pause);
    this.queued = true;
    if (this.waiting) return;
    const message = this.compose();
    this.queued = false;
    if (!message) return;
    // Taken from the clock, so that it also differs from the numbers of an earlier mount.
    this.number = Math.max(this.number + 1, Date.now());
    this.waiting = true;
    this.component.setStateValue("message", { ...message, number: this.number });
    this.resend = setTimeout(() => this.retry(), RESEND_MS + message.text.length / 50);
  }

  /** A message is lost if the connection drops under it. */
  retry() {
    clearTimeout(this.resend);
    this.waiting = false;
    this.send();
  }

  /** Hear which message the server has answered. True if the panel now shows the newest one. */
  hear(number) {
    if (number !== this.number) {
      // With nothing under way, this is a restarted server that has lost the text.
      if (!this.waiting && this.number) this.send();
      return false;
    }
    clearTimeout(this.resend);
    this.waiting = false;
    if (this.queued) this.send();
    if (this.waiting) return false;
    if (this.pageIsBehind) {
      clearTimeout(this.pause);
      this.pause = setTimeout(() => {
        this.pageIsBehind = false;
        this.component.setTriggerValue("paused", true);
      }, PAUSE_MS);
    }
    return true;
  }

  close() {
    clearTimeout(this.pause);
    clearTimeout(this.resend);
  }
}
