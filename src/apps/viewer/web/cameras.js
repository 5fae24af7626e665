import { find } from "./dom.js";
import { lookOf } from "./palette.js";

const GROUND = 1;
let newest = 0;

/** @param {HTMLCanvasElement} canvas @param {ImageBitmap} image @param {Picture} picture @param {Scenery} scenery @param {Uint32Array} colours */
function paint(canvas, image, picture, scenery, colours) {
  const { width, height } = image;
  const context = /** @type {CanvasRenderingContext2D} */ (Object.assign(canvas, { width, height }).getContext("2d", { willReadFrequently: true }));
  context.drawImage(image, 0, 0);

  const pixels = context.getImageData(0, 0, width, height);
  const words = new Uint32Array(pixels.data.buffer);
  const points = new Uint8Array(scenery.points);
  const dots = new DataView(picture.dots);
  for (let at = 0; at < dots.byteLength; at += 8) {
    const point = dots.getUint32(at + 4, true);
    const pixel = dots.getUint16(at + 2, true) * width + dots.getUint16(at, true);
    words[pixel] = colours[point];
    if ((points[8 * point + 7] & 3) !== GROUND && width > 640) words[pixel + 1] = colours[point];
  }
  context.putImageData(pixels, 0, 0);

  context.lineWidth = Math.max(1, width / 450);
  const strokes = new DataView(picture.strokes);
  const tracks = scenery.snapshot.tracks ?? [];
  for (let at = 0; at < strokes.byteLength; at += 12) {
    context.strokeStyle = lookOf(tracks[strokes.getUint32(at + 8, true)]).colour;
    context.beginPath();
    context.moveTo(strokes.getUint16(at, true), strokes.getUint16(at + 2, true));
    context.lineTo(strokes.getUint16(at + 4, true), strokes.getUint16(at + 6, true));
    context.stroke();
  }
}

/** Each camera's picture, with the points and the boxes on it. @param {Scenery} scenery @param {Uint32Array} colours */
export async function showCameras(scenery, colours) {
  const turn = ++newest;
  const pictures = scenery.cameras.filter((picture) => picture !== null);
  const images = await Promise.allSettled(pictures.map(({ image }) => createImageBitmap(new Blob([image]))));
  const holder = find("#cameras");
  while (turn === newest && holder.children.length > pictures.length) holder.lastElementChild?.remove();
  images.forEach((image, i) => {
    if (image.status === "rejected") return;
    if (turn === newest) {
      const canvas = holder.children[i] ?? holder.appendChild(document.createElement("canvas"));
      paint(/** @type {HTMLCanvasElement} */ (canvas), image.value, pictures[i], scenery, colours);
    }
    image.value.close();
  });
}
