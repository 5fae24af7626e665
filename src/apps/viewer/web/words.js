/** @type {Record<string, {name: string, tone: string, verdict: string}>} */
const STATUSES = {
  STATUS_OK: { name: "OK", tone: "good", verdict: "The tracks are what is there." },
  STATUS_DEGRADED: { name: "Degraded", tone: "doubt", verdict: "The tracks hold, but some may be missing." },
  STATUS_BLIND: { name: "Blind", tone: "bad", verdict: "Nothing is seen. Any tracks are memories." },
};

/** @type {Record<string, string>} */
const REASONS = {
  REASON_NO_DATA: "Nothing arrives from a lidar. Run lookout check to find out why.",
  REASON_BAD_DATA: "What arrives on a lidar's port is not the data of any known lidar.",
  REASON_WRONG_MODEL: "A lidar is not of the configured model.",
  REASON_NO_RETURNS: "Next to no beam comes back. Is the lidar covered?",
  REASON_DIRECTIONS_MISSING: "Some directions are not seen. They are shaded red.",
  REASON_PACKET_LOSS: "Packets are lost on the way. Check the cable and the network.",
  REASON_OVERLOAD: "The computer fell behind and dropped packets.",
  REASON_CAPACITY: "There is more in view than there is room for. The nearest is kept.",
  REASON_STARTING: "The first turn is not yet in.",
  REASON_MOTION_UNCERTAIN: "The vehicle's own motion is in doubt, and so are the tracks' speeds.",
  REASON_ODOMETRY_STALE: "The vehicle's odometry has stopped coming.",
  REASON_MOUNT_MISMATCH: "The floor is not where the configured mount puts it. Run lookout check.",
  REASON_NO_CALIBRATION: "A lidar needs its own calibration file.",
  REASON_OBSCURED: "Smoke, dust, fog or snow hides some directions. They are shaded violet.",
  REASON_CAMERA_FAULT: "A camera gives no usable frames.",
  REASON_MODEL_REFUSED: "A stored model could not be used, so an earlier one is.",
  REASON_FROZEN_STREAM: "A lidar repeats an earlier turn. Restart it.",
  REASON_LATE_STREAM: "A lidar's packets come late. Check what queues them on the way.",
  REASON_WRONG_RATE: "A lidar's packets come faster or slower than their stamps advance.",
  REASON_POSITION_PACKETS_ONLY: "A lidar sends position packets, but no ranges. Are its laser and motor on?",
};

const LOOK_THERE = "back off until the beams reach the place, or look and run `lookout confirm`";

/** What it is, and what would clear it. The clients have the same words, which a test compares.
 * @type {Record<string, [string, string]>} */
const CAUSES = {
  CAUSE_KIND_RETURN: ["an obstacle", "remove it, or drive away from it"],
  CAUSE_KIND_TRACK: ["something that moves", "wait until it has left"],
  CAUSE_KIND_REMEMBERED: ["something remembered", LOOK_THERE],
  CAUSE_KIND_STEP: ["a step in the ground", "drive round it, or raise vehicle.step_m if it is safe to cross"],
  CAUSE_KIND_HIDDEN: ["something that left the beams", LOOK_THERE],
  CAUSE_KIND_NO_FLOOR: ["no floor in sight", "drive round it, or move until the beams find the floor there"],
  CAUSE_KIND_NEVER_SEEN: ["a place never seen", LOOK_THERE],
  CAUSE_KIND_SHADOW: ["a shadow", "move until the beams get past what casts it"],
  CAUSE_KIND_SMOKE: ["smoke, dust or a dirty window", "wait for clear air, or clean the window"],
  CAUSE_KIND_LOST_PACKETS: ["no fresh rays", "check the lidar's health, its cable and the network"],
  CAUSE_KIND_DOUBTFUL_POSE: ["a doubtful pose", LOOK_THERE],
};

/** @param {Cause} cause @param {string} timeNs */
export function causeInWords({ kind = "", place: { x = 0, y = 0 } = {}, sinceNs = "0" }, timeNs) {
  const [what, remedy] = CAUSES[kind] ?? ["a cause of a newer release", "update this program to read it"];
  const lastedS = Math.max(0, Number(timeNs) - Number(sinceNs)) / 1e9;
  return `${what} at (${x.toFixed(1)}, ${y.toFixed(1)}) m for ${lastedS.toFixed(1)} s: ${remedy}`;
}

/** Makes "wrong size" of CAMERA_STATE_WRONG_SIZE. A newer daemon's values come as numbers.
 * @param {string | undefined} name @param {string} prefix */
export const enumInWords = (name, prefix) => String(name ?? "unknown").replace(prefix, "").replaceAll("_", " ").toLowerCase();

/** @param {Health} health */
export const statusOf = ({ status }) => STATUSES[status ?? ""] ?? STATUSES.STATUS_BLIND;

/** @param {string} reason */
export const reasonInWords = (reason) => REASONS[reason] ?? `Reason ${enumInWords(reason, "REASON_")}`;

/** @param {number} seconds */
export const clockText = (seconds) => `${Math.floor(seconds / 60)}:${(Math.floor((seconds % 60) * 10) / 10).toFixed(1).padStart(4, "0")}`;
