/* global ExerciseForm, Progress */
/* exported CourseView, showStep */

function showStep(slider, step) {
  slider.value = step;
  const stepper = slider.parentElement;
  stepper.querySelector("output").textContent = `${slider.value}/${slider.max}`;
  for (const each of stepper.nextElementSibling.children) each.inert = each.dataset.step !== slider.value;
  const [back, forward] = stepper.querySelectorAll("button");
  back.ariaDisabled = slider.value === slider.min;
  forward.ariaDisabled = slider.value === slider.max;
}

/** What a course does with no server: steps, details, exercises and progress. */
class CourseView {
  /** `askServer` hears of an exercise that only the tokenizer can check. */
  constructor(root, askServer) {
    this.root = root;
    this.words = JSON.parse(root.dataset.words);
    this.progress = new Progress(root.dataset.course);
    this.exercises = [...root.querySelectorAll("[data-exercise]")].map(
      (form) => new ExerciseForm(form, this.words),
    );
    for (const exercise of this.exercises) {
      exercise.form.addEventListener("submit", (event) => {
        event.preventDefault();
        if (exercise.isBlank) exercise.showVerdict("empty");
        else if (exercise.kind === "find") askServer(exercise);
        else this.record(exercise, exercise.isRight);
      });
    }
    root.addEventListener("click", ({ target }) => this.#click(target));
    root.addEventListener("input", ({ target }) => target.type === "range" && showStep(target, target.value));
    root.classList.add("tp-scripted");
    root.querySelector("nav details").open = matchMedia("(width > 900px)").matches;
    for (const slider of root.querySelectorAll(".tp-stepper input")) showStep(slider, slider.value);
    this.showAnswers(true);
  }

  record(exercise, right) {
    this.progress.set(exercise.key, exercise.answer, right);
    exercise.showVerdict(right ? "right" : "wrong");
    this.#showProgress();
  }

  /** Fill in the answers that the reader has given to the exercises in `part`, or else leave them blank. */
  showAnswers(areShown, part = this.root) {
    for (const exercise of this.exercises.filter(({ form }) => part.contains(form))) {
      const kept = areShown ? this.progress.get(exercise.key) : undefined;
      exercise.answer = kept?.answer;
      exercise.solution.open = false;
      exercise.showVerdict(kept ? (kept.right ? "right" : "wrong") : null);
    }
    this.#showProgress();
  }

  #showProgress() {
    let [solved, total] = [0, 0];
    for (const link of this.root.querySelectorAll("[data-exercises]")) {
      const keys = link.dataset.exercises.split(" ").filter(Boolean);
      const right = keys.filter((key) => this.progress.get(key)?.right).length;
      link.dataset.done = right && (right === keys.length ? "all" : "some");
      [solved, total] = [solved + right, total + keys.length];
    }
    const [said, forget] = this.root.querySelector(".tp-progress").children;
    const count = this.words.solved.replace("{solved}", solved).replace("{total}", total);
    said.textContent = this.progress.unsaved ? `${count}. ${this.words.unsaved}` : total ? count : "";
    forget.hidden = this.progress.isEmpty;
  }

  #click(target) {
    const button = target.closest("[data-step-by]");
    if (button) {
      const slider = button.parentElement.querySelector("input");
      showStep(slider, Number(slider.value) + Number(button.dataset.stepBy));
    } else if (target.closest("[data-act=forget]")) {
      if (!confirm(this.words.forget)) return;
      this.progress.clear();
      this.showAnswers(true);
    } else if (target.closest(".tp-figure-view")) {
      // A finger cannot hover, so a tap shows the same details.
      const chip = target.closest(".tp-chip");
      const titled = target.closest("[title]") ?? chip?.querySelector("[title]");
      target.closest(".tp-figure").querySelector(".tp-figure-details").textContent = titled?.title ?? "";
    }
  }
}
