// The canvas reports only after pen-up. This follows the pointer over it and posts the strokes as
// they grow, with one request in flight, so that updates thin out on a busy server. Streamlit hears
// of them when the pen lifts. `data.sheet` changes when Python replaces the drawing.
const CANVAS = ".st-key-canvas";
const REST = 20;
const PATIENCE = 3000;

export default function ({ data, parentElement, setStateValue }) {
  const first = !parentElement.pen;
  const pen = (parentElement.pen ??= { number: Date.now(), stop: new AbortController() });
  Object.assign(pen, { token: data.token, setStateValue });
  if (pen.sheet !== data.sheet) {
    pen.sheet = data.sheet;
    pen.strokes = [...structuredClone(data.strokes), ...(pen.stroke ? [pen.stroke] : [])];
  }

  if (first) {
    const ask = async () => {
      const { token, strokes, sheet, number } = pen;
      pen.asked = number;
      try {
        const body = JSON.stringify({ token, strokes });
        const signal = AbortSignal.timeout(PATIENCE);
        const answers = await (await fetch("ink", { method: "POST", body, signal })).json();
        for (const slot of document.querySelectorAll(".slot")) slot.show?.({ sheet, number, answers });
      } catch {
        // The rerun at pen-up still brings an answer.
      }
    };
    const follow = async () => {
      if (pen.following) return;
      pen.following = true;
      while (pen.asked !== pen.number) {
        await ask();
        await new Promise((wake) => setTimeout(wake, REST));
      }
      pen.following = false;
    };
    const on = (type, handle) =>
      window.addEventListener(type, handle, { capture: true, signal: pen.stop.signal });
    const extend = ({ clientX, clientY }) => {
      const { left, top } = pen.canvas.getBoundingClientRect();
      pen.stroke.push([Math.round(clientX - left), Math.round(clientY - top)]);
      pen.number++;
      follow();
    };
    const lift = (event) => {
      if (!pen.stroke || !event.isPrimary) return;
      pen.stroke = null;
      if (pen.asked !== pen.number) ask();
      const { sheet, number, strokes } = pen;
      pen.setStateValue("ink", { sheet, number, strokes: structuredClone(strokes) });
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
    delete parentElement.pen;
  };
}
