// Shows HTML built by the app, and reports clicks on its `data-pick` buttons.
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".picker");
  const focused = root.querySelector(":focus")?.dataset.pick;
  root.innerHTML = data;
  if (focused) root.querySelector(`[data-pick="${focused}"]`)?.focus();
  root.onclick = (event) => {
    const button = event.target.closest("[data-pick]");
    if (button) setTriggerValue("picked", Number(button.dataset.pick));
  };
}
