/** Ties the textarea, the channel and the panel together. */
class Editor {
  constructor(root) {
    this.root = root;
    this.area = root.querySelector("textarea");
    this.panel = root.querySelector(".tp-panel");
    this.refusal = root.querySelector(".tp-refusal");
    this.source = new Source(this.area);
    this.channel = new Channel(() => this.#message(), this.#show.bind(this));
    this.draft = new Draft(() => [this.data.field, this.source.text]);
    this.pointer = new Pointer(this.panel, root.querySelector(".tp-mirror"), this.source);
    this.revision = -1;
    this.goto = null;

    const { area, panel } = this;
    area.addEventListener("compositionstart", () => (this.composing = true));
    area.addEventListener("compositionend", () => {
      this.composing = false;
      this.#edited();
    });
    area.addEventListener("input", () => this.#edited());
    for (const type of ["keyup", "click"]) area.addEventListener(type, () => this.#caretMoved());
    area.addEventListener("scroll", () => (this.pointer.mirror.scrollTop = area.scrollTop));
    panel.addEventListener("click", ({ target }) => {
      if (target.matches("button[data-goto]")) this.#page(target.dataset.goto);
      if (target.name === "copy") this.#copy(target.dataset.copy);
      if (target.closest(".tp-chip, .tp-ids")) this.#pick();
    });
    panel.addEventListener(
      "keydown",
      ({ key, target }) => key === "Enter" && target.matches(".tp-view") && this.#pick(),
    );
    panel.addEventListener("change", ({ target }) => target.value && this.#page(target.value));
  }

  update(component) {
    const { data } = component;
    this.data = data;
    for (const layout of ["beside", "stacked", "alone"]) this.root.classList.toggle(`tp-${layout}`, layout === data.layout);
    this.area.ariaLabel = data.words.label;
    this.area.placeholder = data.words.placeholder;
    this.channel.update(component);
  }

  #show(answer, newest) {
    if (answer.revision > this.revision) {
      // A rebuilt editor has to ask for the text; its revision of -1 is the question.
      if (answer.text === null) return void this.channel.send();
      this.draft.cancel();
      this.replacing = true;
      this.source.replace(answer.text, this.revision >= 0);
      this.replacing = false;
      Object.assign(this, { revision: answer.revision, goto: null });
      this.#refuse(null);
    }
    if (answer.html !== this.html) this.#draw(answer.html);
    if (newest && this.wantsCopy && answer.copy !== null) this.#copy(answer.copy);
  }

  #draw(html) {
    this.pointer.light(null);
    redraw(this.panel, (this.html = html));
    const view = this.panel.querySelector(".tp-view");
    if (!view) return;
    if (this.goto === null) return void this.#showCaret();
    view.scrollTop = 0;
    if (document.activeElement.name === "position") {
      this.pointer.light(view.querySelector(`[data-token="${this.goto}"], .tp-column`), true);
    }
  }

  /** Mark the text at the caret. False if it lies outside the window. */
  #showCaret() {
    const { caret } = this.source;
    const chips = [...this.panel.querySelectorAll("[data-from]")];
    const chip = chips.find(({ dataset }) => +dataset.to >= Math.max(caret, 1));
    this.panel.querySelector(".tp-caret")?.classList.remove("tp-caret");
    if (!chip || +chip.dataset.from > caret) return !this.panel.querySelector(".tp-pager");
    chip.classList.add("tp-caret");
    reveal(chip, chip.closest(".tp-view"));
    return true;
  }

  #edited() {
    if (this.composing || this.replacing) return;
    this.source.read();
    this.pointer.light(null);
    this.goto = null;
    this.channel.pageIsBehind = true;
    this.channel.send();
    this.draft.changed();
  }

  #caretMoved() {
    if (this.composing) return;
    if (this.channel.waiting ? this.source.caret === this.sentCaret : this.#showCaret()) return;
    this.goto = null;
    this.channel.send();
  }

  #pick() {
    const position = this.pointer.cell?.dataset.token;
    if (!position) return;
    this.channel.component.setTriggerValue("pick", position);
    showTabsUnder(this.pointer.cell.closest(".tp-chip"));
  }

  #page(position) {
    this.goto = Math.max(0, Math.trunc(position));
    this.channel.send();
  }

  #message() {
    const { source, revision, goto, wantsCopy = false } = this;
    // Far past the limit a message would close the connection. The refusal is then made here, and the
    // server gets no text, so that it shows no figures of the one before.
    const fits = source.text.length <= this.data.longestSent;
    this.#refuse(fits ? null : source.length);
    this.sentCaret = source.caret;
    return { text: fits ? source.text : "", caret: this.sentCaret, revision, goto, copy: wantsCopy };
  }

  #refuse(length) {
    const { words, limit } = this.data;
    this.refusal.hidden = length === null;
    this.panel.hidden = length !== null;
    if (length === null) return;
    this.refusal.textContent = words.tooLong
      .replace("{length:,}", length.toLocaleString("en"))
      .replace("{limit:,}", limit.toLocaleString("en"));
  }

  /** Without `text`, the panel holds only some of the IDs, and the server is asked for all. */
  #copy(text) {
    this.wantsCopy = text === undefined;
    if (this.wantsCopy) return this.channel.send();
    const copied = copyText(text);
    const button = this.panel.querySelector("[name=copy]");
    const label = (button.dataset.label ??= button.textContent);
    button.textContent = copied ? this.data.words.copied : this.data.words.notCopied;
    setTimeout(() => (button.textContent = label), 2000);
  }
}

// Streamlit calls this again, on the same elements, whenever the data changes.
export default function (component) {
  const root = component.parentElement.querySelector(".tp-editor");
  root.editor ??= new Editor(root);
  root.editor.update(component);
  return () => {
    root.editor.draft.flush();
    root.editor.channel.close();
  };
}
