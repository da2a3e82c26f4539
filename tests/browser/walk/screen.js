// What a page shows and offers. `screen.py` evaluates this file as an expression.
({
  /** The open popover, which is all that a visitor can reach, or else the page. */
  get reach() {
    return document.querySelector("[data-testid=stPopoverBody]") ?? document.querySelector(".stMain");
  },

  /** Every control of these kinds that is in sight. `nth` counts among those of its kind's selector. */
  controls(selectors) {
    return Object.entries(selectors).flatMap(([kind, selector]) =>
      [...this.reach.querySelectorAll(selector)].flatMap((element, nth) => {
        if (!element.checkVisibility() || element.closest(":disabled, [inert], [data-disabled]")) return [];
        const holder = element.closest(".stElementContainer, .stTabs");
        const key = holder?.className.match(/st-key-(\S+)/)?.[1] ?? "";
        const label = (element.ariaLabel || element.textContent).trim().slice(0, 60);
        return [{ kind, nth, key, label, field: element.closest(".tp-editor")?.editor.data.field ?? "" }];
      }),
    );
  },

  /** Whether each popover and expander is open. */
  panels(selector) {
    const isOpen = (panel) => panel.ariaExpanded === "true" || panel.parentElement.open === true;
    return [...document.querySelectorAll(selector)].map(isOpen);
  },

  /** Every text and every control's value, without what follows the pointer or is a reader's own pace. */
  lines() {
    const passedOver = `style, script, [data-testid=stIconMaterial], [data-testid=InputInstructions],
      .tp-details, .tp-mirror, .tp-exercise, .tp-stepper, .tp-figure-steps, .tp-figure-details, .stDataFrame,
      .stPagination button:not([aria-current]), .xtick, .ytick`;
    const read = (node) => {
      if (node.nodeType === Node.TEXT_NODE) return node.data.trim() ? [node.data] : [];
      if (node.nodeType !== Node.ELEMENT_NODE || node.matches(passedOver) || node.hidden) return [];
      if (node.matches("input, textarea")) {
        return [`${node.ariaLabel ?? node.name} = ${node.type === "checkbox" ? node.checked : node.value}`];
      }
      const states = [node.ariaChecked, node.ariaSelected, node.ariaPressed, node.ariaCurrent];
      const marks = [];
      if (states.some((state) => state && state !== "false")) marks.push("(chosen)");
      if (node.matches(".tp-stale")) marks.push("(stale)");
      return [...marks, ...[...node.childNodes].flatMap(read)];
    };
    return [...document.querySelectorAll(".stMain, [data-testid=stPopoverBody]")].flatMap(read);
  },
});
