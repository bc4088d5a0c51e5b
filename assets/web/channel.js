// The browser's end of pages/live/channel.py. One request is in flight at a time, so that frames thin
// out on a busy server. What the visitor has let go of waits in `events` until the server has it.
const RETRY = 1000, PATIENCE = 15000;

function openChannel() {
  const scenes = new Map(); // by name: its element, its latest frame's number, slots and pace
  const tokens = new Set();
  let token, held = null, events = [], count = 0, keepsakes = 0, path;
  let asking = false, due = null, clock, rerun, wantsRerun = false;

  const onScreen = () => [...scenes].filter(([, scene]) => scene.root?.isConnected);
  const isEmbedding = ([name]) => name.startsWith("embed");
  const address = () => `${new URLSearchParams([...new URLSearchParams(location.search)].filter((pair) => !isEmbedding(pair)))}`;
  const app = document.querySelector("[data-test-connection-state]");
  const isConnected = () => app.dataset.testConnectionState === "CONNECTED";

  // Storage may be full or forbidden, and Safari limits how fast the address may change.
  const attempt = (act) => { try { return act(); } catch { return null; } };
  const storageKey = `softmax-lab ${new URL(".", location).pathname}`;

  function keep(frame, isStep) {
    if (frame.number < keepsakes || events.length) return;
    [keepsakes, path] = [frame.number, location.pathname];
    attempt(() => sessionStorage.setItem(storageKey, JSON.stringify(frame.memento)));
    if (`${new URLSearchParams(frame.address)}` === address()) return;
    const embedding = [...new URLSearchParams(location.search)].filter(isEmbedding);
    const query = `${new URLSearchParams([...new URLSearchParams(frame.address), ...embedding])}`;
    attempt(() => history[isStep ? "pushState" : "replaceState"]({}, "", path + (query && `?${query}`)));
  }

  function show(frame, isStep) {
    if (frame.token !== token) return;
    for (const [name, { slots, again }] of Object.entries(frame.scenes)) {
      const scene = scenes.get(name);
      if (frame.number > scene.number) {
        for (const slot in slots) slots[slot] ??= scene.slots[slot];
        Object.assign(scene, { number: frame.number, slots, again });
      }
      showSlots(scene.root, scene.slots);
      settleInputs(scene.root, events);
      drawPads(scene.root, events, held);
    }
    if (frame.memento) keep(frame, isStep);
    wantsRerun ||= frame.rerun;
    if (wantsRerun && rerun && isConnected()) { wantsRerun = false; rerun(); }
    const paces = onScreen().map(([, scene]) => scene.again).filter(Boolean);
    if (paces.length) clock ??= setTimeout(() => { clock = null; ask("all"); }, 1000 * Math.min(...paces));
  }

  async function ask(scope) {
    due = due === "all" ? due : scope;
    if (asking) return;
    asking = true;
    while (due) {
      const wanted = onScreen().filter(([name]) => due === "all" || !held || name === held.scene);
      const sent = [...events];
      const seen = Object.fromEntries(wanted.map(([name, scene]) => [name, scene.number]));
      const body = JSON.stringify({ token, events: sent, held, seen });
      due = null;
      const response = await fetch("live", { method: "POST", body, signal: AbortSignal.timeout(PATIENCE) }).catch(() => null);
      const isRefused = [400, 413].includes(response?.status); // Asking again would not help.
      const frame = response?.ok && (await response.json().catch(() => null));
      if (isRefused || frame?.token === token) {
        events = events.filter((event) => !sent.includes(event));
        if (frame) show(frame, sent.some((event) => event.scene));
      } else {
        if (frame?.gone && isConnected()) rerun?.();
        due = "all";
        await new Promise((wake) => setTimeout(wake, RETRY));
      }
    }
    asking = false;
  }

  function tell(event) {
    events.push({ ...event, number: ++count });
    ask("all");
  }

  function meetNewSession(newToken) {
    tokens.add((token = newToken));
    keepsakes = 0;
    for (const scene of scenes.values()) scene.number = 0;
    const memento = attempt(() => JSON.parse(sessionStorage.getItem(storageKey)));
    if (!memento) return;
    const waiting = events.splice(0).filter((event) => event.name !== "restore");
    [{ scene: null, name: "restore", value: { memento, address: address() } }, ...waiting].forEach(tell);
  }

  // Back to another page is Streamlit's to handle. After a break, the server may have forgotten us.
  addEventListener("popstate", () => location.pathname === path && tell({ scene: null, name: "back", value: address() }));
  new MutationObserver(() => isConnected() && ask("all")).observe(app, { attributeFilter: ["data-test-connection-state"] });

  followGestures({
    hold(gesture) { held = gesture; ask("held"); },
    release(gesture) { held = null; tell(gesture); },
    redraw: (root) => drawPads(root, events, held),
  });

  return ({ data: frame, parentElement, setTriggerValue }) => {
    for (const name in frame.scenes) {
      const root = parentElement.querySelector(".scene");
      root.dataset.scene = name;
      scenes.set(name, { number: 0, ...scenes.get(name), root });
    }
    if (frame.memento) rerun = () => setTriggerValue("rerun", Date.now());
    if (!tokens.has(frame.token)) meetNewSession(frame.token);
    show(frame, false);
  };
}

export default function (component) {
  (window.softmaxLabChannel ??= openChannel())(component);
}
