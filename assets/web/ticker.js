// Asks for the next frame once this one has arrived, so that a busy server is never asked twice.
export default function ({ data, parentElement, setTriggerValue }) {
  const RETRY = 5000;
  const ask = (delay) => {
    parentElement.timer = setTimeout(() => {
      setTriggerValue("tick", data.frame);
      ask(RETRY);
    }, delay);
  };
  clearTimeout(parentElement.timer);
  if (data.delay !== null) ask(data.delay);
  return () => clearTimeout(parentElement.timer);
}
