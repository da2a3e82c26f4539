export default function ({ parentElement, data, setTriggerValue }) {
  const shown = parentElement.querySelector("p");
  // Python counts code points, and a browser UTF-16 units.
  const letters = [...data.context];
  const mark = Object.assign(document.createElement("mark"), { textContent: letters.slice(data.start, data.end).join("") });
  shown.replaceChildren(letters.slice(0, data.start).join(""), mark, letters.slice(data.end).join(""));

  const send = () => {
    const selection = getSelection();
    if (selection.isCollapsed || !shown.contains(selection.getRangeAt(0).commonAncestorContainer)) return;
    const [chosen, before] = [selection.getRangeAt(0), new Range()];
    before.setStart(shown, 0);
    before.setEnd(chosen.startContainer, chosen.startOffset);
    const start = [...before.toString()].length;
    setTriggerValue("span", [start, start + [...chosen.toString()].length]);
  };
  // A finger moves the selection's handles without a pointer event, so wait until the selection rests.
  let [timer, pressed] = [0, false];
  const changed = () => {
    clearTimeout(timer);
    if (!pressed) timer = setTimeout(send, 400);
  };
  const listening = new AbortController();
  shown.stopListening?.();
  shown.stopListening = () => listening.abort();
  const listen = (type, listener) => document.addEventListener(type, listener, { signal: listening.signal });
  listen("selectionchange", changed);
  listen("mousedown", () => (pressed = true));
  listen("mouseup", () => {
    pressed = false;
    changed();
  });
  return shown.stopListening;
}
