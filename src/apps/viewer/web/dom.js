// Everything is put on the page as text, never as markup.

/** @template {Element} [T=HTMLElement] @param {string} selector @returns {T} */
export const find = (selector) => /** @type {T} */ (document.querySelector(selector));

/** @param {string} tag @param {string} text @param {string} [className] */
export function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** @param {string} colour */
export function swatch(colour) {
  const mark = element("span", "", "swatch");
  mark.style.background = colour;
  return mark;
}

/** @param {string} selector @param {string[][]} rows */
export function fillFacts(selector, rows) {
  find(selector).replaceChildren(...rows.flatMap(([name, value]) => [element("dt", name), element("dd", value)]));
}

/** A cleared context whose unit is the CSS pixel. @param {HTMLCanvasElement} canvas */
export function freshContext(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  return { context, width, height };
}
