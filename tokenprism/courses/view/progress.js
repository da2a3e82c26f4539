/* exported Progress */

const PROGRESS_VERSION = 1;

/** A student's last answer to each exercise of one course. It never leaves the browser. */
class Progress {
  #name;
  #answers = {};
  /** Whether the browser refused to keep them. */
  unsaved = false;

  constructor(course) {
    this.#name = `tokenprism-course:${course}`;
    this.#load();
  }

  /** `{answer, right}`, if the exercise was tried. */
  get(exercise) {
    return this.#answers[exercise];
  }

  get isEmpty() {
    return Object.keys(this.#answers).length === 0;
  }

  set(exercise, answer, right) {
    this.#load(); // another tab may have added some
    this.#answers[exercise] = { answer, right };
    this.#save();
  }

  clear() {
    this.#answers = {};
    this.#save();
  }

  #load() {
    try {
      const kept = JSON.parse(localStorage.getItem(this.#name));
      if (kept?.version === PROGRESS_VERSION && !this.unsaved) this.#answers = { ...kept.answers };
    } catch {
      // Storage is forbidden, or holds something else: start with no answers.
    }
  }

  #save() {
    try {
      localStorage.setItem(this.#name, JSON.stringify({ version: PROGRESS_VERSION, answers: this.#answers }));
    } catch {
      this.unsaved = true;
    }
  }
}
