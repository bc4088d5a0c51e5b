// Asks for the next frame once this one has arrived, so that a busy server is never asked twice.
// While a fit works, the server ends the wait early if the fit ends.
export default function ({ data, parentElement, setTriggerValue }) {
  const RETRY = 5000;
  const ask = () => {
    setTriggerValue("tick", data.frame);
    parentElement.timer = setTimeout(ask, RETRY);
  };
  const rest = () => {
    clearTimeout(parentElement.timer);
    parentElement.waiting = null;
  };
  rest();
  if (data.job) {
    const waiting = (parentElement.waiting = fetch(`wait?job=${data.job}&delay=${data.delay}`));
    const wake = () => parentElement.waiting === waiting && ask();
    waiting.then(wake, wake);
  } else if (data.delay !== null) parentElement.timer = setTimeout(ask, data.delay);
  return rest;
}
