// What is drawn over the points.

import { cornersOf, isOfInterest, turned, xy } from "./frame.js";
import { ACCENT, SMOKE, UNSEEN, lookOf, zoneLookOf } from "./palette.js";
import { rectangle } from "./sketch.js";

/** @typedef {import("./sketch.js").Sketch} Sketch */

export const RINGS_M = [5, 10, 20, 40, 80];
const SHADED_TO_M = 20;
const ARROW_S = 1;

/** @param {number} range @param {number} from @param {number} to @param {number} steps @returns {Xy[]} */
const arc = (range, from, to, steps) => Array.from({ length: steps + 1 }, (_, i) => turned([range, 0], from + ((to - from) * i) / steps));

/** @param {Track} track @returns {{corners: Xy[], bottom: number, top: number}} */
export function boxOf({ position, size: { length = 0, width = 0, height = 0 }, heading = 0 }) {
  const [x, y] = xy(position);
  const corners = rectangle([-length / 2, -width / 2], [length / 2, width / 2]).map((corner) => turned(corner, heading));
  const z = position.z ?? 0;
  return { corners: corners.map(([dx, dy]) => [x + dx, y + dy]), bottom: z - height / 2, top: z + height / 2 };
}

/** @param {Sketch} sketch @param {Scenery} scenery */
function drawVisibility(sketch, { snapshot: { health, freeSpace }, floorZ }) {
  const observed = health.observed ?? [];
  const step = (2 * Math.PI) / observed.length;
  observed.forEach((isSeen, i) => {
    const ends = (/** @type {number} */ range) => arc(range, i * step, (i + 1) * step, 1);
    const range = health.visibility?.range?.[i] ?? 0;
    const density = health.visibility?.density?.[i] ?? 0;
    const free = Math.min(freeSpace?.range?.[i] ?? 0, SHADED_TO_M);
    sketch.ink(ACCENT, 0.045).fill([[0, 0], ...ends(free)], floorZ);
    if (!isSeen && range < SHADED_TO_M) {
      sketch.ink(density > 0 ? SMOKE : UNSEEN, 0.1 + 0.12 * density).fill([...ends(Math.max(range, 0.5)), ...ends(SHADED_TO_M).reverse()], floorZ);
    }
    const drop = freeSpace?.dropRange?.[i];
    if (drop) sketch.ink(UNSEEN).path(ends(drop), floorZ).ink(UNSEEN, 0.3).walls(ends(drop), floorZ - 0.3, floorZ);
  });
}

/** @param {Sketch} sketch @param {Scenery} scenery */
function drawVehicle(sketch, { body, lidars, floorZ }) {
  for (const [least, most] of body) {
    const corners = rectangle([least[0], least[1]], [most[0], most[1]]);
    sketch.ink("#ffffff", 0.14).walls(corners, least[2], most[2]).fill(corners, most[2]).ink("#ffffff", 0.8).cage(corners, least[2], most[2]);
  }
  sketch.ink("#ffffff", 0.9).fill([[0.4, 0], [-0.25, 0.24], [-0.1, 0], [-0.25, -0.24]], floorZ);
  for (const [x, y, z] of lidars) {
    const head = arc(0.09, 0, 2 * Math.PI, 10).map(([dx, dy]) => /** @type {Xy} */ ([x + dx, y + dy]));
    sketch.ink(ACCENT).walls(head, z - 0.06, z + 0.06).fill(head, z + 0.06).ink("#ffffff", 0.5).line([x, y, floorZ], [x, y, z]);
  }
}

/** @param {Sketch} sketch @param {Track} track @param {Xy[]} trail @param {boolean} isSelected */
function drawTrack(sketch, track, trail, isSelected) {
  const { corners, bottom, top } = boxOf(track);
  const colour = lookOf(track).colour;
  // Walls and bushes would bury the rest under their boxes.
  if (!isOfInterest(track) && !isSelected) return void sketch.ink(colour, 0.2).outline(cornersOf(track.footprint), bottom);

  const isGuess = (track.unseenMs ?? 0) > 250;
  sketch.ink(colour, isSelected ? 0.3 : 0.1).walls(corners, bottom, top).fill(corners, top);
  sketch.ink(isSelected ? "#ffffff" : colour, isGuess ? 0.45 : 1).cage(corners, bottom, top);
  trail.slice(1).forEach((place, i) => sketch.ink(colour, (0.8 * (i + 1)) / trail.length).path([trail[i], place], bottom));
  if (!track.moving) return;
  const [x, y] = xy(track.position);
  const [vx, vy] = xy(track.velocity);
  const path = cornersOf(track.path ?? {});
  path.forEach(([aheadX, aheadY], i) => sketch.ink(colour, 0.8 - (0.6 * i) / path.length).fill(rectangle([aheadX - 0.05, aheadY - 0.05], [aheadX + 0.05, aheadY + 0.05]), bottom));
  /** @param {number} back @param {number} aside @returns {Xy} */
  const nearTip = (back, aside) => {
    const [dx, dy] = turned([-back, aside], Math.atan2(vy, vx));
    return [x + vx * ARROW_S + dx, y + vy * ARROW_S + dy];
  };
  sketch.ink(colour).path([[x, y], nearTip(0, 0)], bottom).fill([nearTip(0, 0), nearTip(0.35, 0.14), nearTip(0.35, -0.14)], bottom);
}

/** @param {Sketch} sketch @param {Scenery} scenery @param {import("./trails.js").Trails} trails @param {string | null} selected */
export function drawWorld(sketch, scenery, trails, selected) {
  const { snapshot, floorZ } = scenery;
  for (const range of RINGS_M) sketch.ink("#8e9bae", 0.17).path(arc(range, 0, 2 * Math.PI, 120), floorZ);
  drawVisibility(sketch, scenery);
  for (const zone of snapshot.zones ?? []) {
    const { colour } = zoneLookOf(zone);
    sketch.ink(colour, 0.16).fill(cornersOf(zone.outline), floorZ).ink(colour).outline(cornersOf(zone.outline), floorZ);
  }
  drawVehicle(sketch, scenery);
  for (const track of snapshot.tracks ?? []) drawTrack(sketch, track, trails.of(track.id, snapshot), track.id === selected);
}

/** The smallest track whose box a ray meets, so that a wall hides nobody. @param {import("three").Ray} ray @param {Track[]} tracks */
export function pickTrack(ray, tracks) {
  const MARGIN_M = 0.25;
  const volume = (/** @type {Track} */ { size: { length = 0, width = 0 } }) => length * width;
  const hits = tracks.filter(({ position: { x = 0, y = 0, z = 0 }, size: { length = 0, width = 0, height = 0 }, heading = 0 }) => {
    const intoBox = new THREE.Matrix4().makeRotationZ(-heading).multiply(new THREE.Matrix4().makeTranslation(-x, -y, -z));
    const box = new THREE.Box3().setFromCenterAndSize(new THREE.Vector3(), new THREE.Vector3(length, width, height));
    return ray.clone().applyMatrix4(intoBox).intersectsBox(box.expandByScalar(MARGIN_M));
  });
  return hits.sort((a, b) => Number(isOfInterest(b)) - Number(isOfInterest(a)) || volume(a) - volume(b))[0] ?? null;
}
