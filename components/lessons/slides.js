/* global STREAMLIT, store, storedItems */
/* exported Slides */

/** The tab's item with the slide that is open. Only the browser needs it, so a key waits for no server. */
const SLIDE_ITEM = "lessons.slide";
/** What Present's heading covers of the screen, in pixels. */
const COVERED = 44;

/** In Present, a lesson shows one slide at a time. */
class Slides {
  #isOn = false;

  /** `course` is the lesson's `CourseView`. With no `at`, it opens on the slide that the tab has kept. */
  constructor(course, at) {
    const { root } = course;
    Object.assign(this, { course, root, all: [...root.querySelectorAll(".tp-slide")] });
    this.lesson = `${root.dataset.course}/${root.querySelector("article").id}/`;
    const kept = storedItems()[SLIDE_ITEM];
    at ??= kept?.startsWith(this.lesson) ? Number(kept.slice(this.lesson.length)) || 0 : 0;
    this.at = Math.min(at, this.all.length - 1);
  }

  /** A class must not see the answers that the lecturer gave beforehand. */
  use(isOn) {
    if (isOn !== this.#isOn) this.course.showAnswers(!isOn);
    this.root.classList.toggle("tp-slides", (this.#isOn = isOn));
    this.#show(this.at);
  }

  /** Go on through a figure's steps, the rest of a tall slide, an answer, and the slides. False past the last. */
  forward() {
    const [step, answer] = [this.#stepButton(1), this.#answer];
    if (this.#scrollDownTo(step?.closest(".tp-figure-view") ?? this.all[this.at])) return true;
    if (step) step.click();
    else if (answer && !answer.open) this.#openAnswer(true);
    else if (this.at + 1 < this.all.length) this.#turnTo(this.at + 1);
    else return false;
    return true;
  }

  /** False before the first slide. */
  back() {
    const step = this.#stepButton(-1);
    if (this.#scrollUpTo(step?.closest(".tp-figure-view") ?? this.root, Boolean(step))) return true;
    if (step) step.click();
    else if (this.#answer?.open) this.#openAnswer(false);
    else if (this.at > 0) this.#turnTo(this.at - 1);
    else return false;
    return true;
  }

  get #answer() {
    return this.all[this.at].querySelector(".tp-answer");
  }

  #stepButton(by) {
    const buttons = this.all[this.at].querySelectorAll(`[data-step-by="${by}"]:not([aria-disabled=true])`);
    return [...buttons].find((button) => button.checkVisibility());
  }

  #scrollDownTo(part) {
    const below = part.getBoundingClientRect().bottom - innerHeight;
    return below > 1 && scrollPage(Math.min(below + 16, 0.8 * innerHeight));
  }

  /** A figure's steps can be followed as long as any of it is in sight. */
  #scrollUpTo(part, isFigure) {
    const { top, bottom } = part.getBoundingClientRect();
    return (isFigure ? bottom - innerHeight / 3 : top) < COVERED - 16 && scrollPage(-0.8 * innerHeight);
  }

  #openAnswer(isOpen) {
    this.#answer.open = isOpen;
    this.#show(this.at);
  }

  #turnTo(at) {
    if (at > this.at) this.course.showAnswers(false, this.all[at]);
    scrollPage(Math.min(this.root.getBoundingClientRect().top - 2 * COVERED, 0));
    this.#show(at);
  }

  #show(at) {
    this.at = at;
    this.all.forEach((slide, number) => slide.classList.toggle("tp-current", number === at));
    this.root.querySelector(".tp-slide-steps output").textContent = `${at + 1}/${this.all.length}`;
    store(SLIDE_ITEM, at ? this.lesson + at : null);
    dispatchEvent(new Event("tokenprism-slide"));
  }
}

/** Whether the page moved. */
function scrollPage(by) {
  const scroller = document.querySelector(STREAMLIT.scroller);
  const before = scroller.scrollTop;
  scroller.scrollTop += by;
  return Math.abs(scroller.scrollTop - before) >= 1;
}
