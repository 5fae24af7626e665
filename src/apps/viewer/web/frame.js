// A frame is the length of its header in 8 bytes, the header as JSON, and the blocks that the header
// points to by [offset, length]. overlay.hpp has the layout of their items.

const LENGTH_BYTES = 8;

/** @param {ArrayBuffer} bytes @returns {Frame} */
export function parseFrame(bytes) {
  const start = LENGTH_BYTES + new DataView(bytes).getUint32(0, true);
  const frame = JSON.parse(new TextDecoder().decode(bytes.slice(LENGTH_BYTES, start)));
  const scenery = frame.scenery;
  if (!scenery) return frame;

  /** @param {Xy} place */
  const block = ([offset, length]) => bytes.slice(start + offset, start + offset + length);
  scenery.points = block(scenery.points);
  for (const camera of scenery.cameras.filter(Boolean)) {
    camera.image = new Uint8Array(block(camera.image));
    camera.dots = block(camera.dots);
    camera.strokes = block(camera.strokes);
  }
  scenery.floorZ = floorOf(scenery);
  return frame;
}

/** In the vehicle frame, whose origin is the first lidar if no mount is configured. @param {Scenery} scenery */
function floorOf({ lidars, snapshot }) {
  const height = snapshot.health.lidars?.[0]?.floor?.sensorHeight;
  return lidars[0][2] > 0 || !height ? 0 : lidars[0][2] - height;
}

/** @param {Vector} vector @returns {Xy} */
export const xy = (vector) => [vector.x ?? 0, vector.y ?? 0];

/** @param {Polygon} polygon @returns {Xy[]} */
export const cornersOf = (polygon) => (polygon.x ?? []).map((x, i) => [x, polygon.y?.[i] ?? 0]);

/** @param {Track} track */
export const isOfInterest = (track) => Boolean(track.kind || track.moving || track.remembered);

/** @param {Xy} place @param {number} angle @returns {Xy} */
export function turned([x, y], angle) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [cos * x - sin * y, sin * x + cos * y];
}

/** @param {Snapshot} snapshot */
export const secondsOf = (snapshot) => Number(snapshot.monotonicNs ?? 0) / 1e9;
