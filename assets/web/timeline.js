// A slider that reports while it is dragged, with one message in flight.
export default function ({ data, parentElement, setTriggerValue }) {
  const slider = parentElement.querySelector("input");
  const state = (parentElement.state ??= { sentAt: 0, unsent: false, held: false });
  const send = () => {
    state.unsent = Date.now() - state.sentAt < 2000;
    if (state.unsent) return;
    state.sentAt = Date.now();
    setTriggerValue("moved", Number(slider.value));
  };
  slider.oninput = send;
  slider.onpointerdown = () => (state.held = true);
  slider.onpointerup = slider.onpointercancel = () => (state.held = false);
  slider.show = ({ position, last, iteration }) => {
    slider.max = last;
    if (!state.held && !state.sentAt) slider.value = position;
    slider.setAttribute("aria-valuetext", `iteration ${iteration}`);
  };
  state.sentAt = 0;
  if (state.unsent) send();
  slider.show(data);
}
