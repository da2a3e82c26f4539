/* global CourseView, STREAMLIT, Slides, savePicture, showStep */

const PAUSE_MS = 120;
const BOXES = ".tp-figure-texts textarea";

function parsed(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content.firstElementChild;
}

/** A lesson in the app. The server draws it again when a figure's text changes, or another is opened. */
class Reader {
  /** Texts that the server has not answered yet, by their boxes' names. */
  #unheard = {};
  #number = 0;
  #checking = null;
  /** The lesson that was asked for and has not come yet, with the slide on which it opens. */
  #wanted = null;
  /** A clicker's presses, which wait for that lesson. */
  #presses = [];

  constructor(host) {
    this.host = host;
    host.addEventListener("click", (event) => this.#click(event));
    for (const type of ["input", "compositionend"]) {
      host.addEventListener(type, ({ target, isComposing }) => {
        if (target.matches(BOXES) && !isComposing) this.#tell([target]);
      });
    }
  }

  update(component) {
    const [earlier, { data }] = [this.component?.data, component];
    this.component = component;
    if (data.view !== earlier?.view) this.#drawAll(data, earlier);
    else if (data.html !== earlier.html) this.#drawChanges(parsed(data.html));
    this.slides.use(data.slides);
    if (data.heard >= this.#number) this.#settle(data);
    else if (data.session !== earlier?.session) this.#send();
    this.host.querySelector(".tp-course-text").classList.toggle("tp-stale", this.#wanted !== null);
  }

  #drawAll(data, earlier) {
    const root = parsed(data.html);
    this.drawn = new Map([...root.querySelectorAll("[data-live]")].map((e) => [e.dataset.live, e.innerHTML]));
    this.host.replaceChildren(root);
    this.#checking = null;
    this.view = new CourseView(root, (exercise) => {
      this.#checking = exercise;
      this.#tell([exercise.field]);
    });
    this.slides = new Slides(this.view, this.#wanted?.slide);
    if (!earlier || earlier.lesson === data.lesson) return;
    document.querySelector(STREAMLIT.scroller).scrollTo({ top: 0 });
    root.querySelector("h2").focus({ preventScroll: true });
  }

  /** Only what differs, so that the other figures keep their steps. */
  #drawChanges(fresh) {
    for (const part of fresh.querySelectorAll("[data-live]")) {
      if (this.drawn.get(part.dataset.live) === part.innerHTML) continue;
      this.drawn.set(part.dataset.live, part.innerHTML);
      const shown = this.host.querySelector(`[data-live="${part.dataset.live}"]`);
      shown?.replaceChildren(...part.childNodes);
      shown?.parentElement.querySelector(":scope > .tp-figure-details")?.replaceChildren();
      for (const slider of shown?.querySelectorAll(".tp-stepper input") ?? []) showStep(slider, slider.value);
    }
  }

  /** The server has answered all that was typed. */
  #settle({ edits }) {
    this.#unheard = {};
    for (const part of this.host.querySelectorAll("[data-of].tp-stale")) part.classList.remove("tp-stale");
    for (const box of this.host.querySelectorAll(BOXES)) {
      const text = edits[box.name] ?? box.defaultValue;
      // The box with the focus may hold what an input method is composing.
      if (box.value !== text && box !== document.activeElement) box.value = text;
      box.closest(".tp-figure").querySelector("[data-act=reset]").hidden = true;
    }
    for (const box of this.host.querySelectorAll(BOXES)) {
      if (box.name in edits) box.closest(".tp-figure").querySelector("[data-act=reset]").hidden = false;
    }
    this.#checking && this.view.record(this.#checking, this.#checking.isMet);
    this.#checking = this.#wanted = null;
    this.#move();
  }

  #tell(boxes) {
    for (const { name, value, defaultValue } of boxes) {
      // A text past the limit is refused whatever its length, and a huge one would close the socket.
      const text = value.slice(0, 2 * this.component.data.longest);
      this.#unheard[name] = value === defaultValue ? null : text;
      const made = this.host.querySelectorAll(`[data-of="${name.split("/")[0]}"]`);
      for (const part of made) part.classList.add("tp-stale");
    }
    this.#countMessage();
    this.pause = setTimeout(() => this.#send(), PAUSE_MS);
  }

  #countMessage() {
    clearTimeout(this.pause);
    // Taken from the clock, so that it also exceeds the numbers of an earlier visit.
    this.#number = Math.max(this.#number + 1, Date.now());
  }

  #send() {
    this.#countMessage();
    const message = { number: this.#number, texts: { ...this.#unheard }, lesson: this.#wanted?.name };
    this.component.setStateValue("message", message);
  }

  #open(name, slide = 0) {
    if (name === undefined || name === (this.#wanted?.name ?? this.component.data.lesson)) return;
    this.#wanted = { name, slide };
    this.host.querySelector(".tp-course-text").classList.add("tp-stale");
    this.#send();
  }

  /** From the lesson that is on its way, so that no quick press is lost. */
  #neighbour(by) {
    const names = [...this.host.querySelectorAll("nav [data-lesson]")].map((link) => link.dataset.lesson);
    return names[names.indexOf(this.#wanted?.name ?? this.component.data.lesson) + by];
  }

  #move() {
    while (this.#presses.length && !this.#wanted) {
      if (this.#presses.shift() === "forward") this.slides.forward() || this.#open(this.#neighbour(1));
      else this.slides.back() || this.#open(this.#neighbour(-1), Infinity);
    }
  }

  #click(event) {
    const control = event.target.closest("[data-lesson], [data-save], [data-act=reset], .tp-slide-steps button");
    if (!control) return;
    event.preventDefault();
    const figure = control.closest(".tp-figure");
    if (control.matches(".tp-slide-steps button")) {
      this.#presses.push(control.dataset.act);
      return this.#move();
    }
    if (control.matches("button[rel]")) return this.#open(this.#neighbour(control.matches("[rel=next]") ? 1 : -1));
    if ("lesson" in control.dataset) return this.#open(control.dataset.lesson);
    if (control.dataset.save) {
      control.closest("details").open = false;
      const view = figure.querySelector(".tp-figure-view");
      return savePicture(figure, [view], "figure", control.dataset.save, this.component.data.pictureWords);
    }
    const boxes = figure.querySelectorAll(BOXES);
    for (const box of boxes) box.value = box.defaultValue;
    this.#tell(boxes);
  }
}

export default function (component) {
  const host = component.parentElement.querySelector("div");
  host.reader ??= new Reader(host);
  host.reader.update(component);
}
