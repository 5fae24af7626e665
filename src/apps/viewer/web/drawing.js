import { find } from "./dom.js";
import { ACCENT } from "./palette.js";
import { rectangle } from "./sketch.js";

const GRID_M = 0.05;
const MOST_CORNERS = 32;
const LEAST_AREA_M2 = 0.02;
const HINTS = {
  zone: "Click each corner, then the first again. Escape gives up.",
  body: "Click two opposite corners. The box reaches up to just under the lidar. Escape gives up.",
};

/** @param {number} metres */
const snapped = (metres) => Number((Math.round(metres / GRID_M) * GRID_M).toFixed(2));

/** @param {Xy} a @param {Xy} b @param {Xy} c */
const side = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

/** @param {Xy[]} corners */
const areaOf = (corners) => Math.abs(THREE.ShapeUtils.area(corners.map(([x, y]) => ({ x, y }))));

/** Whether going on from the last corner to `next` would cross a side. @param {Xy[]} corners @param {Xy} next */
function crosses(corners, next) {
  const last = corners[corners.length - 1];
  return corners.slice(1).some((to, i) => side(corners[i], to, last) * side(corners[i], to, next) < 0 && side(last, next, corners[i]) * side(last, next, to) < 0);
}

/** Zones and body boxes that the user draws, and their YAML. It changes nothing in the daemon. */
export class Drawing {
  /** @type {"zone" | "body" | null} */ tool = null;
  /** @type {Xy[]} */ #corners = [];
  /** @type {Xy | null} */ #pointer = null;
  /** @type {{name: string, corners: Xy[]}[]} */ #zones = [];
  /** @type {[Xyz, Xyz][]} */ #boxes = [];
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    for (const tool of /** @type {const} */ (["zone", "body"])) find(`#draw-${tool}`).onclick = () => this.#take(this.tool === tool ? null : tool);
    find("#draw-clear").onclick = () => {
      this.#zones = [];
      this.#boxes = [];
      this.#take(null);
    };
    // The clipboard's own interface is withheld from pages that come over plain HTTP.
    find("#draw-copy").onclick = () => {
      /** @type {HTMLTextAreaElement} */ (find("#yaml")).select();
      document.execCommand("copy");
    };
    addEventListener("keydown", ({ key }) => key === "Escape" && this.#take(null));
  }

  /** @param {"zone" | "body" | null} tool */
  #take(tool) {
    this.tool = tool;
    this.#corners = [];
    this.#pointer = null;
    document.body.classList.toggle("is-drawing", tool !== null);
    Object.assign(find("#hint"), { hidden: !tool, textContent: tool && HINTS[tool] });
    for (const name of ["zone", "body"]) find(`#draw-${name}`).ariaPressed = String(name === tool);
    const yaml = this.#yaml();
    Object.assign(find("#yaml"), { value: yaml, hidden: !yaml });
    for (const name of ["clear", "copy"]) find(`#draw-${name}`).toggleAttribute("disabled", !yaml);
    if (yaml && !tool) find("#yaml").scrollIntoView({ block: "nearest" });
    this.#onChange();
  }

  #yaml() {
    const list = (/** @type {unknown[]} */ items) => `[${items.join(", ")}]`;
    const zones = this.#zones.map(({ name, corners }) => `  - name: ${name}\n    polygon_m: ${list(corners.map(list))}\n`);
    const boxes = this.#boxes.map(([least, most]) => `    - {${["x", "y", "z"].map((axis, i) => `${axis}_m: ${list([least[i], most[i]])}`).join(", ")}}\n`);
    return (zones.length ? `zones:\n${zones.join("")}` : "") + (boxes.length ? `vehicle:\n  body:\n${boxes.join("")}` : "");
  }

  /** @param {Xy} place */
  point(place) {
    this.#pointer = place;
    this.#onChange();
  }

  get firstCorner() {
    return this.#corners.at(0);
  }

  /** @param {Xy} clicked @param {boolean} isOnFirst @param {Scenery} scenery */
  click([x, y], isOnFirst, { floorZ, lidars, snapshot }) {
    /** @type {Xy} */
    const place = [snapped(x), snapped(y)];
    const corners = this.#corners;
    const closes = this.tool === "zone" && corners.length >= 3 && (isOnFirst || corners.length === MOST_CORNERS);
    if (corners.length && crosses(corners, closes ? corners[0] : place)) {
      find("#hint").textContent = "That side would cross another. Choose another corner.";
    } else if (closes ? areaOf(corners) < LEAST_AREA_M2 : this.tool === "body" && corners.length && !areaOf(rectangle(corners[0], place))) {
      find("#hint").textContent = "That would enclose nothing. Choose another corner.";
    } else if (closes) {
      const names = [...this.#zones, ...(snapshot.zones ?? [])].map(({ name }) => name);
      let number = 1;
      while (names.includes(`zone${number}`)) ++number;
      this.#zones.push({ name: `zone${number}`, corners });
      this.#take(null);
    } else if (this.tool === "body" && corners.length) {
      const [[x0, y0], [x1, y1]] = [corners[0], place];
      const top = Math.min(...lidars.map((lidar) => lidar[2])) - GRID_M;
      this.#boxes.push([[Math.min(x0, x1), Math.min(y0, y1), snapped(floorZ)], [Math.max(x0, x1), Math.max(y0, y1), snapped(top)]]);
      this.#take(null);
    } else if (!corners.some((corner) => String(corner) === String(place))) {
      corners.push(place);
      this.#onChange();
    }
  }

  /** @param {import("./sketch.js").Sketch} sketch @param {number} z */
  draw(sketch, z) {
    for (const { corners } of this.#zones) sketch.ink(ACCENT, 0.2).fill(corners, z).ink(ACCENT).outline(corners, z);
    for (const [least, most] of this.#boxes) sketch.ink(ACCENT).cage(rectangle([least[0], least[1]], [most[0], most[1]]), least[2], most[2]);
    const corners = [...this.#corners, ...(this.#pointer ? [this.#pointer] : [])];
    sketch.ink("#ffffff");
    if (this.tool === "body" && corners.length === 2) sketch.outline(rectangle(corners[0], corners[1]), z);
    else sketch.path(corners, z);
    for (const [x, y] of this.#corners) sketch.fill(rectangle([x - 0.08, y - 0.08], [x + 0.08, y + 0.08]), z);
  }
}
