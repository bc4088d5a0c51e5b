// Turns what a visitor does inside a scene into a name and a value. The HTML declares it all:
//   button, [data-pick]    released on a click, with its `value`; [data-reveal] then scrolls into view
//   [data-hover]           held with its `value`, while the pointer is over it
//   input, select          released when changed; a slider is held first, and may list its [data-stops]
//   [data-drag]            held, then released, with the [data-grip] that was taken and x and y from 0 to 1
//   canvas[data-strokes]   held, then released, with the stroke's points
//   button[data-browse]    also opens the file chooser of the input that it names
//   a[data-page]           opens that page of the app without a reload
const RESTING = 6; // pixels: a pointer that has gone no further has not moved

function followGestures({ hold, release, redraw }) {
  const drags = new Map(); // by pointer
  let hovered = null, pressed = null, isKeyDown = false;
  const on = (types, handle) => types.split(" ").forEach((type) => addEventListener(type, handle, true));
  const within = (node, selector) => node?.closest?.(`.scene :is(${selector})`);
  const gesture = (node, value = node.getAttribute("value")) => ({
    scene: node.closest(".scene").dataset.scene,
    name: node.getAttribute("name"),
    value,
  });
  const typed = (input) => gesture(input, input.dataset.stops?.split(" ")[input.value] ?? input.value);

  // A button may change under the finger, as Pause does when a run ends. What was pressed counts.
  on("pointerdown", ({ target }) => (pressed = within(target, "button[name], [data-pick]")) && (pressed.was = gesture(pressed)));
  on("click", (event) => {
    const link = within(event.target, "a[data-page]");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      release({ scene: null, name: "link", value: link.dataset.page });
    }
    const button = within(event.target, "button[name], [data-pick]");
    if (button && button.getAttribute("aria-disabled") !== "true") {
      release(button === pressed && event.detail ? button.was : gesture(button));
      hovered = null;
      const result = button.dataset.reveal && document.querySelector(button.dataset.reveal);
      if (result && result.getBoundingClientRect().top > 0.45 * innerHeight) result.scrollIntoView({ behavior: "smooth" });
      if (button.dataset.browse) document.querySelector(button.dataset.browse)?.click();
    }
    // Streamlit leaves the phone's menu open over the page that was chosen in it.
    if (event.target.closest?.("[data-testid=stSidebarNavLink]"))
      setTimeout(() => document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click());
  });

  on("input", ({ target }) => {
    if (!within(target, "input, select")) return;
    target.edited = true;
    if (target.type === "range") hold(typed(target));
  });
  on("keydown keyup", ({ type }) => (isKeyDown = type === "keydown"));
  on("change keyup pointerup focusout", ({ type, target }) => {
    const isOver = target.type === "range" ? type !== "change" || !isKeyDown : ["change", "focusout"].includes(type);
    if (!(target.edited && isOver)) return;
    target.edited = false;
    release(typed(target));
  });

  // Of several touches, the one that has gone furthest counts. The others are a resting thumb or palm.
  const leader = () => [...drags.values()].reduce((best, drag) => (drag.reach > best.reach ? drag : best));
  function extend(event) {
    const drag = drags.get(event.pointerId), { node, grip, points } = drag, box = node.getBoundingClientRect();
    const [x, y] = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height].map((share) => Math.min(1, Math.max(0, share)));
    drag.reach = Math.max(drag.reach, Math.hypot(event.clientX - drag.start.clientX, event.clientY - drag.start.clientY));
    if (node.dataset.strokes) points.push(padPoint(node, x, y));
    drag.gesture = { ...drag.gesture, value: node.dataset.strokes ? points : { grip, x, y, moved: drag.reach > RESTING } };
    if (drag !== leader()) return;
    hold(drag.gesture);
    redraw(node.parentElement);
  }
  on("pointerdown", (event) => {
    const node = within(event.target, "[data-drag], canvas[data-strokes]");
    if (!node || event.button) return;
    const grip = event.target.closest("[data-grip]")?.dataset.grip ?? null;
    drags.set(event.pointerId, { node, grip, points: [], start: event, reach: 0, gesture: gesture(node) });
    extend(event);
  });
  on("pointerup pointercancel", ({ pointerId }) => {
    const drag = drags.get(pointerId);
    if (!drag) return;
    if (drags.size > 1 && (drag !== leader() || drag.reach <= RESTING)) return drags.delete(pointerId);
    drags.clear();
    release(drag.gesture);
  });

  function hover(node) {
    const next = node ? gesture(node) : null;
    if (JSON.stringify(next) !== JSON.stringify(hovered)) hold((hovered = next));
  }
  on("pointermove", (event) => {
    if (drags.size) return drags.has(event.pointerId) && extend(event);
    if (!event.target.edited) hover(within(document.elementFromPoint(event.clientX, event.clientY), "[data-hover]"));
  });
  on("focusin", ({ target }) => drags.size || hover(within(target, "[data-hover]")));
}
