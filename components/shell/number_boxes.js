/* exported guardNumberBoxes */

/** A box for a whole number drops other keys without a word, which makes 4k a 4. `message()` says so. */
function guardNumberBoxes(message) {
  addEventListener("beforeinput", (event) => {
    const box = event.target;
    if (box.type !== "number") return;
    const isRefused = /[^\d\s,]/.test(event.data?.normalize("NFKC") ?? "") && !event.isComposing;
    box.setCustomValidity(isRefused ? message() : "");
    if (!isRefused) return;
    event.preventDefault();
    box.reportValidity();
  });
}
