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
    const strokes = [...JSON.parse(pad.dataset.strokes), ...own.map((gesture) => gesture.value)];
    const look = `${pad.width} ${strokes}`;
    if (pad.look === look) continue;
    pad.look = look;
    const pen = pad.getContext("2d"), zoom = pad.width / pad.dataset.width;
    pen.setTransform(zoom, 0, 0, zoom, 0, 0);
    pen.clearRect(0, 0, pad.width, pad.height);
    Object.assign(pen, { lineWidth: pad.dataset.pen, lineCap: "round", lineJoin: "round", strokeStyle: "#1c2330" });
    for (const stroke of strokes) {
      pen.beginPath();
      pen.moveTo(stroke[0][0] - 0.01, stroke[0][1]);
      for (const point of stroke) pen.lineTo(...point);
      pen.stroke();
    }
  }
}
