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

/** Makes "wrong size" of CAMERA_STATE_WRONG_SIZE. A newer daemon's values come as numbers.
 * @param {string | undefined} name @param {string} prefix */
export const enumInWords = (name, prefix) => String(name ?? "unknown").replace(prefix, "").replaceAll("_", " ").toLowerCase();

/** @param {Health} health */
export const statusOf = ({ status }) => STATUSES[status ?? ""] ?? STATUSES.STATUS_BLIND;

/** @param {string} reason */
export const reasonInWords = (reason) => REASONS[reason] ?? `Reason ${enumInWords(reason, "REASON_")}`;

/** @param {number} seconds */
export const clockText = (seconds) => `${Math.floor(seconds / 60)}:${(Math.floor((seconds % 60) * 10) / 10).toFixed(1).padStart(4, "0")}`;
