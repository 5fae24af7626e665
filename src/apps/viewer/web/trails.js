import { secondsOf, turned, xy } from "./frame.js";

const TRAIL_S = 4;

/** Where moving tracks have been, kept in the odometry frame. */
export class Trails {
  /** @type {Map<string, {time: number, place: Xy}[]>} */ #byId = new Map();
  #epoch = "";

  /** @param {Snapshot} snapshot */
  add(snapshot) {
    const { ego, runId, tracks = [] } = snapshot;
    const now = secondsOf(snapshot);
    const epoch = `${runId} ${ego.resetCount}`;
    const before = epoch === this.#epoch ? this.#byId : new Map();
    this.#epoch = epoch;
    this.#byId = new Map();
    const [egoX, egoY] = xy(ego.position);
    for (const track of tracks.filter(({ id, moving }) => moving || before.has(id))) {
      /** @type {{time: number, place: Xy}[]} */
      const trail = before.get(track.id) ?? [];
      // A recording may have been stepped back.
      const kept = trail.filter(({ time }) => time < now && time > now - TRAIL_S);
      const [x, y] = turned(xy(track.position), ego.heading ?? 0);
      if (track.moving) kept.push({ time: now, place: [x + egoX, y + egoY] });
      if (kept.length) this.#byId.set(track.id, kept);
    }
  }

  /** In the vehicle frame, the oldest first. @param {string} id @param {Snapshot} snapshot @returns {Xy[]} */
  of(id, { ego }) {
    const [egoX, egoY] = xy(ego.position);
    return (this.#byId.get(id) ?? []).map(({ place: [x, y] }) => turned([x - egoX, y - egoY], -(ego.heading ?? 0)));
  }
}
