// Asks for the next frame once this one has arrived, so that a busy server is never asked twice.
// With a token, frames come from a route, and only the last is a rerun.
const RETRY = 5; // seconds, like every delay here

export default function ({ data, parentElement, setTriggerValue }) {
  const after = (delay, act) => (parentElement.timer = setTimeout(act, 1000 * delay));
  const rerun = () => {
    setTriggerValue("tick", data.frame);
    after(RETRY, rerun);
  };
  const fetchFrame = async (delay) => {
    const request = (parentElement.request = fetch(`frame?delay=${delay}`, { headers: { screen: data.token } }));
    const frame = await request.then((response) => response.json()).catch(() => null);
    if (parentElement.request !== request) return;
    if (!frame) return after(data.most, rerun);
    for (const slot of document.querySelectorAll(".slot")) slot.show?.(frame);
    document.querySelector(".timeline")?.show?.(frame.timeline);
    if (frame.delay) follow(frame.delay);
    else requestAnimationFrame(() => parentElement.request === request && after(0, rerun));
  };
  // The server does the last of the waiting, since it can cut that short when the fit ends.
  const follow = (delay) => after(Math.max(0, delay - data.most), () => fetchFrame(delay));
  const rest = () => {
    clearTimeout(parentElement.timer);
    parentElement.request = null;
  };
  rest();
  if (data.delay) data.token ? follow(data.delay) : after(data.delay, rerun);
  return rest;
}
