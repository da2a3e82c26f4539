export default function (component) {
  const root = component.parentElement.querySelector("div");
  // Patched and not replaced, so that the pressed button keeps the focus.
  redraw(root, component.data.html);
  root.onclick = ({ target }) => {
    const button = target.closest("[data-pick]");
    if (button) component.setTriggerValue("pick", button.dataset.pick);
  };
}
