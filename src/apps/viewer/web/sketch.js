/** Lines and flat shapes, gathered for one draw call each. */
export class Sketch {
  /** @type {number[]} */ lines = [];
  /** @type {number[]} */ faces = [];
  /** @type {number[]} */ #ink = [1, 1, 1, 1];

  /** @param {string} colour @param {number} [opacity] */
  ink(colour, opacity = 1) {
    this.#ink = [...new THREE.Color(colour).toArray(), opacity];
    return this;
  }

  /** @param {Xyz} from @param {Xyz} to */
  line(from, to) {
    this.lines.push(...from, ...this.#ink, ...to, ...this.#ink);
    return this;
  }

  /** @param {Xy[]} places @param {number} z */
  path(places, z) {
    for (let i = 1; i < places.length; ++i) this.line([...places[i - 1], z], [...places[i], z]);
    return this;
  }

  /** @param {Xy[]} corners @param {number} z */
  outline(corners, z) {
    return this.path([...corners, ...corners.slice(0, 1)], z);
  }

  /** @param {Xy[]} corners @param {number} z */
  fill(corners, z) {
    const triangles = THREE.ShapeUtils.triangulateShape(corners.map((corner) => new THREE.Vector2(...corner)), []);
    for (const index of triangles.flat()) this.faces.push(...corners[index], z, ...this.#ink);
    return this;
  }

  /** The edges of an upright prism. @param {Xy[]} corners @param {number} bottom @param {number} top */
  cage(corners, bottom, top) {
    for (const corner of corners) this.line([...corner, bottom], [...corner, top]);
    return this.outline(corners, bottom).outline(corners, top);
  }

  /** Its sides. @param {Xy[]} corners @param {number} bottom @param {number} top */
  walls(corners, bottom, top) {
    corners.forEach((a, i) => {
      const b = corners[(i + 1) % corners.length];
      for (const place of [[...a, bottom], [...b, bottom], [...b, top], [...a, bottom], [...b, top], [...a, top]]) {
        this.faces.push(...place, ...this.#ink);
      }
    });
    return this;
  }
}

/** @param {Xy} from @param {Xy} to @returns {Xy[]} */
export const rectangle = ([x0, y0], [x1, y1]) => [[x0, y0], [x1, y0], [x1, y1], [x0, y1]];
