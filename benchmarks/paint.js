// Starts a clock at the next press of `key`, and stops it after the frame that shows `count` characters.
([key, count]) => {
  window.painted = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("nothing was painted")), 60_000);
    let pressed;
    const press = (event) => event.key === key && (pressed ??= event.timeStamp);
    addEventListener("keydown", press, true);
    const observer = new MutationObserver(() => {
      if (document.querySelector("[data-testid=character-count]")?.textContent !== count) return;
      observer.disconnect();
      removeEventListener("keydown", press, true);
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
    });
    observer.observe(document.body, { childList: true, subtree: true, characterData: true });
  });
};
