// Shows the server's HTML. Elements are changed in place, so that focus and a held slider survive.
function morph(node, model) {
  if (node.nodeName !== model.nodeName) return node.replaceWith(model);
  if (node.nodeType !== Node.ELEMENT_NODE) return void (node.data === model.data || (node.data = model.data));
  if (node.isEqualNode(model)) return;
  for (const { name } of [...node.attributes]) if (!model.hasAttribute(name) && name !== "open") node.removeAttribute(name);
  for (const { name, value } of model.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  morphChildren(node, model);
}

function morphChildren(node, model) {
  const [old, fresh] = [[...node.childNodes], [...model.childNodes]];
  fresh.forEach((child, i) => (old[i] ? morph(old[i], child) : node.append(child)));
  old.slice(fresh.length).forEach((child) => child.remove());
}

function showSlots(root, slots) {
  for (const slot of [...root.children]) if (!(slot.dataset.slot in slots)) slot.remove();
  Object.entries(slots).forEach(([name, html], i) => {
    let slot = [...root.children].find((child) => child.dataset.slot === name);
    if (!slot) {
      slot = root.insertBefore(document.createElement("div"), root.children[i] ?? null);
      [slot.dataset.slot, slot.className] = [name, `st-key-${name}`];
    }
    if (slot.html === html) return;
    const model = document.createElement("template");
    slot.html = model.innerHTML = html;
    morphChildren(slot, model.content);
  });
}

// A field shows the server's value, unless the visitor has a newer one.
function settleInputs(root, events) {
  for (const input of root.querySelectorAll("input, select")) {
    if (input.edited || events.some((event) => event.name === input.name)) continue;
    const value = (input.querySelector("[selected]") ?? input).getAttribute("value") ?? "";
    if (input.value !== value) input.value = value;
  }
}

// A pad shows the server's strokes, those on their way there, and the one under the pen.
function drawPads(root, events, held) {
  for (const pad of root.querySelectorAll("canvas[data-strokes]")) {
    const own = [...events, held].filter((gesture) => gesture?.name === pad.getAttribute("name"));
    pad.strokes = [...JSON.parse(pad.dataset.strokes), ...own.map((gesture) => gesture.value)];
    if (!pad.watcher) (pad.watcher = new ResizeObserver(() => drawPad(pad))).observe(pad);
    drawPad(pad);
  }
}

// A pad may have any shape. It is centred on a square, and zooms out if ink lies beyond its edges,
// as after a phone is turned: all that is read is seen.
function padView(pad) {
  const box = pad.getBoundingClientRect(), middle = pad.dataset.height / 2;
  const reach = (axis) => pad.strokes.flat().reduce((most, point) => Math.max(most, Math.abs(point[axis] - middle)), middle);
  return { box, middle, zoom: Math.min(box.width / reach(0), box.height / reach(1)) / 2 };
}

// From shares of the pad's width and height. Rounding inwards keeps a point at the edge in view.
function padPoint(pad, x, y) {
  const { box, middle, zoom } = padView(pad);
  return [(x - 0.5) * box.width, (y - 0.5) * box.height].map((offset) => middle + Math.trunc(offset / zoom));
}

function drawPad(pad) {
  const { box, middle, zoom } = padView(pad), scale = zoom * devicePixelRatio;
  const [width, height] = [box.width, box.height].map((size) => Math.round(size * devicePixelRatio));
  if (pad.width !== width || pad.height !== height) Object.assign(pad, { width, height, look: null });
  const look = `${scale} ${pad.strokes.join(" ")}`, pen = pad.getContext("2d");
  if (pad.look === look) return;
  pad.look = look;
  pen.resetTransform();
  pen.clearRect(0, 0, width, height);
  pen.setTransform(scale, 0, 0, scale, width / 2 - scale * middle, height / 2 - scale * middle);
  Object.assign(pen, { lineWidth: pad.dataset.pen, lineCap: "round", lineJoin: "round", strokeStyle: "#1c2330" });
  for (const stroke of pad.strokes) {
    pen.beginPath();
    pen.moveTo(stroke[0][0] - 0.01, stroke[0][1]);
    for (const point of stroke) pen.lineTo(...point);
    pen.stroke();
  }
}
