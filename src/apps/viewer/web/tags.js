import { find, freshContext } from "./dom.js";
import { isOfInterest, turned, xy } from "./frame.js";
import { lookOf } from "./palette.js";
import { RINGS_M, boxOf } from "./world.js";

const TAG_HEIGHT = 17;
const MOST_TAGS = 40;

/** Writes over the scene. Where two tags would overlap, the nearer track's wins.
 * @param {import("./stage.js").Stage} stage @param {Scenery} scenery @param {string | null} selected */
export function drawTags(stage, { snapshot, floorZ }, selected) {
  const { context } = freshContext(/** @type {HTMLCanvasElement} */ (find("#tags")));
  Object.assign(context, { font: "500 11px Inter, system-ui, sans-serif", textAlign: "center", textBaseline: "middle", fillStyle: "#8e9bae" });
  for (const range of RINGS_M) {
    const pixel = stage.toScreen([...turned([range, 0], -0.9), floorZ]);
    if (pixel) context.fillText(`${range} m`, ...pixel);
  }

  const rank = (/** @type {Track} */ track) => (track.id === selected ? -1 : Math.hypot(...xy(track.position)));
  const tracks = (snapshot.tracks ?? []).filter((track) => isOfInterest(track) || track.id === selected);
  /** @type {Xyz[]} */
  const taken = [];
  for (const track of tracks.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_TAGS)) {
    const { corners, top } = boxOf(track);
    const pixels = corners.map((corner) => stage.toScreen([...corner, top]));
    if (!pixels.every((pixel) => pixel !== null)) continue;
    const x = (pixels[0][0] + pixels[2][0]) / 2;
    const y = Math.min(...pixels.map((pixel) => pixel[1])) - TAG_HEIGHT / 2 - 4;
    const { name, colour } = lookOf(track);
    const text = `${name} ${track.id}` + (track.moving ? ` · ${Math.hypot(...xy(track.velocity)).toFixed(1)} m/s` : "");
    const width = context.measureText(text).width + 12;
    if (taken.some(([otherX, otherY, other]) => Math.abs(otherX - x) < (other + width) / 2 && Math.abs(otherY - y) < TAG_HEIGHT)) continue;
    taken.push([x, y, width]);
    context.fillStyle = track.id === selected ? colour : "#0a0e14cc";
    context.beginPath();
    context.roundRect(x - width / 2, y - TAG_HEIGHT / 2, width, TAG_HEIGHT, 5);
    context.fill();
    context.fillStyle = track.id === selected ? "#0a0e14" : colour;
    context.fillText(text, x, y + 0.5);
  }
}
