/** @typedef {{name: string, colour: string}} Look */

/** @type {Record<string, Look>} */
const KINDS = {
  KIND_PEDESTRIAN: { name: "Pedestrian", colour: "#ffb347" },
  KIND_CYCLIST: { name: "Cyclist", colour: "#ff7ad9" },
  KIND_VEHICLE: { name: "Vehicle", colour: "#5ec8ff" },
};
const UNKNOWN = { name: "Obstacle", colour: "#aab6c8" };

/** @type {Record<string, Look & {tone: string}>} */
const ZONE_STATES = {
  ZONE_STATE_CLEAR: { name: "clear", colour: "#3ddc97", tone: "good" },
  ZONE_STATE_OCCUPIED: { name: "occupied", colour: "#ff5d6c", tone: "bad" },
};

/** In the order of PointLabel. */
const LABELS = [
  { name: "Ignored", colour: "#6b4550" },
  { name: "Ground", colour: "#2f6f7f" },
  { name: "Obstacle", colour: "#e8eef7" },
  { name: "Smoke", colour: "#b48cff" },
];
const RAMP = ["#3b4cc0", "#2aa7d6", "#3ddc97", "#ffe066", "#ff6b4a"];
const HEIGHT_SPAN_M = 3;

export const SMOKE = LABELS[3].colour;
export const UNSEEN = "#ff5d6c";
export const ACCENT = "#5ec8ff";

/** @param {Track} track */
export const lookOf = (track) => KINDS[track.kind ?? ""] ?? UNKNOWN;

/** @param {Zone} zone */
export const zoneLookOf = (zone) => ZONE_STATES[zone.state ?? ""] ?? { name: "unknown", colour: "#ffc247", tone: "doubt" };

/** As WebGL and ImageData want it in memory. @param {import("three").Color} colour */
const packed = ({ r, g, b }) => (255 << 24) | ((b * 255) << 16) | ((g * 255) << 8) | (r * 255);

const LABEL_COLOURS = Uint32Array.from(LABELS, ({ colour }) => packed(new THREE.Color(colour)));
const SHADE_COLOURS = Uint32Array.from({ length: 64 }, (_, i) => packed(new THREE.Color().setHSL(i * 0.618, 0.8, 0.65)));
const RAMP_COLOURS = Uint32Array.from({ length: 256 }, (_, i) => {
  const place = (i / 256) * (RAMP.length - 1);
  const from = Math.floor(place);
  return packed(new THREE.Color(RAMP[from]).lerp(new THREE.Color(RAMP[from + 1]), place - from));
});

/** One RGBA word for each point. @param {Scenery} scenery @param {Colouring} colouring */
export function colourPoints({ points, floorZ }, colouring) {
  const bytes = new Uint8Array(points);
  const places = new Int16Array(points);
  /** @param {number} share */
  const ramp = (share) => RAMP_COLOURS[Math.max(0, Math.min(255, Math.floor(share * 256)))];
  /** @type {Record<Colouring, (i: number) => number>} */
  const rules = {
    label: (i) => LABEL_COLOURS[bytes[8 * i + 7] & 3],
    cluster: (i) => (bytes[8 * i + 7] >> 2 ? SHADE_COLOURS[bytes[8 * i + 7] >> 2] : LABEL_COLOURS[1]),
    // Most surfaces lie in the lowest third of the range.
    intensity: (i) => ramp(Math.sqrt(bytes[8 * i + 6] / 255)),
    height: (i) => ramp((places[4 * i + 2] / 100 - floorZ) / HEIGHT_SPAN_M),
  };
  const rule = rules[colouring];
  return new Uint32Array(bytes.length / 8).map((_, i) => rule(i));
}

/** @param {Colouring} colouring @returns {Look[]} */
export function legendOf(colouring) {
  const ends = (/** @type {string} */ low, /** @type {string} */ high) => [
    { name: low, colour: RAMP[0] },
    { name: high, colour: RAMP[RAMP.length - 1] },
  ];
  const ofPoints = {
    label: LABELS.slice(1),
    cluster: [],
    intensity: ends("Dark", "Retroreflective"),
    height: ends("Floor", `${HEIGHT_SPAN_M} m up`),
  };
  return [...ofPoints[colouring], { name: "Not seen", colour: UNSEEN }, ...Object.values(KINDS)];
}
