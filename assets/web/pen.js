// The canvas reports only after pen-up. This follows the pointer over it and sends the strokes as
// they grow, with one message in flight, so that updates thin out on a busy server.
// `data.sheet` changes when Python replaces the drawing; messages about older sheets are ignored.
const CANVAS = ".st-key-canvas";
const RESEND = 3000;

export default function ({ data, parentElement, setStateValue }) {
  const pen = (parentElement.pen ??= { strokes: [], sent: 0, stop: new AbortController() });
  const send = () => {
    pen.unsent = pen.waiting;
    if (pen.waiting) return;
    pen.waiting = true;
    pen.timer = setTimeout(() => ((pen.waiting = false), pen.send()), RESEND);
    const strokes = structuredClone(pen.strokes);
    setStateValue("ink", { sheet: pen.sheet, number: ++pen.sent, strokes, down: !!pen.stroke });
  };
  const first = !pen.send;
  pen.send = send;

  if (pen.sheet !== data.sheet) {
    pen.sheet = data.sheet;
    pen.strokes = [...structuredClone(data.strokes), ...(pen.stroke ? [pen.stroke] : [])];
  }
  if (data.answered === pen.sent) {
    clearTimeout(pen.timer);
    pen.waiting = false;
    if (pen.unsent) send();
  }

  if (first) {
    const on = (type, handle) =>
      window.addEventListener(type, handle, { capture: true, signal: pen.stop.signal });
    const extend = ({ clientX, clientY }) => {
      const { left, top } = pen.canvas.getBoundingClientRect();
      pen.stroke.push([Math.round(clientX - left), Math.round(clientY - top)]);
      pen.send();
    };
    const lift = (event) => {
      if (!pen.stroke || !event.isPrimary) return;
      pen.stroke = null;
      pen.send();
    };
    on("pointerdown", (event) => {
      const [target] = event.composedPath();
      if (target.tagName !== "CANVAS" || !event.target.closest(CANVAS)) return;
      if (event.button || !event.isPrimary) return;
      pen.canvas = target;
      pen.strokes.push((pen.stroke = []));
      extend(event);
    });
    on("pointermove", (event) => pen.stroke && event.isPrimary && extend(event));
    on("pointerup", lift);
    on("pointercancel", lift);

    // The canvas's own toolbar would undo strokes behind our back. It lives in a shadow root.
    const hidden = new CSSStyleSheet();
    hidden.replaceSync(".dc-toolbar { display: none !important }");
    const finder = setInterval(() => {
      const host = [...document.querySelectorAll(`${CANVAS} *`)].find((node) => node.shadowRoot);
      if (host && !host.shadowRoot.adoptedStyleSheets.includes(hidden))
        host.shadowRoot.adoptedStyleSheets.push(hidden);
    }, 100);
    pen.stop.signal.onabort = () => clearInterval(finder);
  }
  return () => {
    pen.stop.abort();
    clearTimeout(pen.timer);
    delete parentElement.pen;
  };
}
