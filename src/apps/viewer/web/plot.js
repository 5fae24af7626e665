import { freshContext } from "./dom.js";

const KEPT = 600;

/** The last minute or so of one figure. */
export class Plot {
  /** @type {{value: number, isMarked: boolean}[]} */ #samples = [];
  #canvas;
  #colour;

  /** @param {HTMLCanvasElement} canvas @param {string} colour */
  constructor(canvas, colour) {
    this.#canvas = canvas;
    this.#colour = colour;
  }

  median() {
    return this.#samples.map(({ value }) => value).sort((a, b) => a - b)[this.#samples.length >> 1];
  }

  /** @param {number} value @param {boolean} [isMarked] */
  add(value, isMarked = false) {
    this.#samples = [...this.#samples.slice(1 - KEPT), { value, isMarked }];
    const { context, width, height } = freshContext(this.#canvas);
    const most = Math.max(1, ...this.#samples.map((sample) => sample.value));
    const step = width / Math.max(this.#samples.length - 1, 50);
    /** @type {Xy[]} */
    const places = this.#samples.map((sample, i) => [i * step, height - 1 - ((height - 13) * sample.value) / most]);
    context.strokeStyle = context.fillStyle = this.#colour;
    const line = new Path2D(`M${places.join("L")}`);
    context.stroke(line);
    places.filter((_, i) => this.#samples[i].isMarked).forEach(([x, y]) => context.fillRect(x - 2.5, y - 2.5, 5, 5));
    context.globalAlpha = 0.15;
    context.fill(new Path2D(`M0,${height}L${places.join("L")}V${height}`));
    Object.assign(context, { globalAlpha: 1, fillStyle: "#8e9bae", font: "10px Inter, system-ui, sans-serif" });
    context.fillText(most.toLocaleString("en", { maximumFractionDigits: 1 }), 0, 9);
  }
}
