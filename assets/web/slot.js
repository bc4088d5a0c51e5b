// Shows HTML from a rerun, pen.js or ticker.js, and never goes back to any that is older.
export default function ({ data, parentElement }) {
  const slot = parentElement.querySelector(".slot");
  slot.show = ({ sheet, number, answers }) => {
    const lead = slot.shown ? sheet - slot.shown.sheet || number - slot.shown.number : 0;
    if (lead < 0 || !(data.place in answers)) return;
    const html = answers[data.place];
    if (html !== slot.shown?.html) slot.innerHTML = html;
    slot.shown = { sheet, number, html };
  };
  slot.show(data);
}
