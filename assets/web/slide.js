// A [data-save] button saves the lesson's .slide, or the walk-through, as a PNG of that name. The browser
// draws it, from a copy inside an SVG; an image can reach nothing outside, so the copy carries its styles.
const WIDTH = 1920, HEIGHT = 1080, MARGIN = 16; // It is enlarged to fit these pixels.

function styled(element, style) {
  const names = [...style].filter((name) => !name.startsWith("--"));
  element.setAttribute("style", names.map((name) => `${name}:${style.getPropertyValue(name)}`).join(";"));
  return element;
}

function pseudo(node, side) {
  const style = getComputedStyle(node, side), text = style.content.match(/^"(.*?)"/);
  return text ? styled(Object.assign(document.createElement("span"), { textContent: text[1] }), style) : "";
}

function styledCopy(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.cloneNode();
  const copy = node.toDataURL ? Object.assign(new Image(), { src: node.toDataURL() }) : node.cloneNode();
  styled(copy, getComputedStyle(node)).append(pseudo(node, "::before"), ...[...node.childNodes].map(styledCopy), pseudo(node, "::after"));
  if (node.matches(".row > .button")) copy.style.opacity = 0; // Nothing can be pressed on a slide.
  return copy;
}

async function embedded(rule) {
  const [link, path] = rule.cssText.match(/url\("?(.*?)"?\)/);
  const file = await (await fetch(new URL(path, rule.parentStyleSheet.href ?? location))).blob();
  const reader = new FileReader();
  await new Promise((done) => { reader.onload = done; reader.readAsDataURL(file); });
  return rule.cssText.replace(link, `url(${reader.result})`);
}

async function save(picture, name) {
  const copy = styledCopy(picture), [width, height] = [picture.offsetWidth, picture.offsetHeight].map((side) => side + 2 * MARGIN);
  const zoom = Math.max(2, Math.min(WIDTH / width, HEIGHT / height));
  const canvas = Object.assign(document.createElement("canvas"), { width: zoom * width, height: zoom * height });
  Object.assign(copy.style, { margin: 0, transformOrigin: "0 0", transform: `scale(${zoom}) translate(${MARGIN}px, ${MARGIN}px)` });
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  const fonts = rules.filter((rule) => rule instanceof CSSFontFaceRule && /Source (Sans|Serif)/.test(rule.cssText));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${canvas.width}" height="${canvas.height}">` +
      `<style>${(await Promise.all(fonts.map(embedded))).join("")}</style>` +
      `<foreignObject width="100%" height="100%">${new XMLSerializer().serializeToString(copy)}</foreignObject></svg>`,
  )}`;
  await image.decode();
  const pen = canvas.getContext("2d");
  pen.drawImage(image, 0, 0); // Safari loads an image's own images and fonts only once it is drawn.
  await new Promise((wake) => setTimeout(wake, 200));
  pen.fillStyle = getComputedStyle(document.querySelector(".stApp")).backgroundColor;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(image, 0, 0);
  Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: name }).click();
}

export default function () {
  window.softmaxLabSlides ??= ({ target }) => {
    const button = target.closest?.("[data-save]");
    if (button) save(document.querySelector('.slide, [data-scene="start"]'), button.dataset.save);
  };
  addEventListener("click", window.softmaxLabSlides);
}
