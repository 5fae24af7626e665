import { showCameras } from "./cameras.js";
import { element, find, swatch } from "./dom.js";
import { Drawing } from "./drawing.js";
import { Link } from "./link.js";
import { colourPoints, legendOf } from "./palette.js";
import { plotFigures, showPanel, showStatus } from "./panel.js";
import { Player } from "./player.js";
import { Sketch } from "./sketch.js";
import { Stage } from "./stage.js";
import { drawTags } from "./tags.js";
import { Trails } from "./trails.js";
import { drawWorld, pickTrack } from "./world.js";

const CLICK_PX = 5;
const CORNER_PX = 12;

/** @type {Scenery | null} */ let scenery = null;
/** @type {string | null} */ let selected = null;
/** @type {Colouring} */ let colouring = "label";
const trails = new Trails();
const drawing = new Drawing(showSketch);
const stage = openStage();
const link = new Link(showFrame, (why) => showLoss("No data", why));
const player = new Player((command) => link.send(command));

/** Without WebGL the words and figures still work. */
function openStage() {
  try {
    return new Stage();
  } catch {
    document.body.classList.add("no-webgl");
    return null;
  }
}

/** @param {string} title @param {string} text */
function showAlert(title, text) {
  find("#alert strong").textContent = title;
  find("#alert span").textContent = text;
}

/** @param {string} title @param {string} why */
function showLoss(title, why) {
  document.body.classList.add("lost");
  showStatus("No data", "bad");
  showAlert(title, why);
}

function showPoints() {
  if (!scenery) return;
  const colours = colourPoints(scenery, colouring);
  stage?.showPoints(scenery.points, colours);
  showCameras(scenery, colours);
}

function showSketch() {
  if (!scenery || !stage) return;
  const sketch = new Sketch();
  drawWorld(sketch, scenery, trails, selected);
  drawing.draw(sketch, scenery.floorZ);
  stage.showSketch(sketch);
}

/** @param {Frame} frame */
function showFrame(frame) {
  Object.assign(find("#source"), { textContent: frame.source, title: frame.source });
  player.show(frame.play);
  document.body.classList.remove("lost");
  if (!stage) showAlert("No WebGL", "This browser cannot draw the scene. Turn on its hardware acceleration, or use another.");
  if (frame.scenery) {
    const [before, { snapshot }] = [scenery?.snapshot, frame.scenery];
    scenery = frame.scenery;
    if (snapshot.runId !== before?.runId) selected = null;
    if (!before || snapshot.monotonicNs !== before.monotonicNs) plotFigures(frame, snapshot);
    trails.add(snapshot);
    stage?.fitOnce(scenery.points);
    showPoints();
    select(selected);
  }
  if (frame.trouble) showLoss(frame.play ? "The recording cannot be read on" : "No data from the daemon", frame.trouble);
}

/** @param {string | null} id */
function select(id) {
  selected = id;
  showSketch();
  if (scenery) showPanel(scenery.snapshot, selected);
}

/** Makes a group of buttons choose one value, at first its first. @param {string} selector @param {(value: any) => void} choose */
function offerChoice(selector, choose) {
  const buttons = [...find(selector).querySelectorAll("button")];
  for (const button of buttons) {
    button.onclick = () => {
      for (const other of buttons) other.ariaPressed = String(other === button);
      choose(button.value);
    };
  }
  buttons[0].click();
}

/** A press that does not drag picks a track, or sets a corner. @param {Stage} on */
function followPointer(on) {
  /** @type {Xy} */ let pressed = [0, 0];
  const distance = (/** @type {Xy} */ a, /** @type {Xy} */ b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  on.canvas.onpointerdown = ({ offsetX, offsetY }) => (pressed = [offsetX, offsetY]);
  on.canvas.onpointermove = ({ offsetX, offsetY }) => {
    const place = drawing.tool && scenery && on.placeAt([offsetX, offsetY], scenery.floorZ);
    if (place) drawing.point(place);
  };
  on.canvas.onpointerup = ({ offsetX, offsetY, button }) => {
    if (!scenery || button !== 0 || distance(pressed, [offsetX, offsetY]) > CLICK_PX) return;
    if (!drawing.tool) return select(pickTrack(on.rayAt(pressed), scenery.snapshot.tracks ?? [])?.id ?? null);
    const place = on.placeAt(pressed, scenery.floorZ);
    const first = drawing.firstCorner && on.toScreen([...drawing.firstCorner, scenery.floorZ]);
    if (place) drawing.click(place, Boolean(first && distance(first, pressed) < CORNER_PX), scenery);
  };
}

offerChoice("#view", (view) => stage?.setView(view));
offerChoice("#colouring", (value) => {
  colouring = value;
  find("#legend").replaceChildren(...legendOf(colouring).map(({ name, colour }) => {
    const item = element("li", name);
    item.prepend(swatch(colour));
    return item;
  }));
  showPoints();
});
// Otherwise the space bar would press the last button again.
addEventListener("click", ({ detail, target }) => detail && /** @type {Element} */ (target).closest("button")?.blur());
find("#deselect").onclick = () => select(null);
find("#cameras").onclick = () => find("#cameras").classList.toggle("large");
find("#tracks ul").onclick = ({ target }) => select(/** @type {Element} */ (target).closest("button")?.value ?? selected);
if (stage) {
  stage.onDraw = () => scenery && drawTags(stage, scenery, selected);
  followPointer(stage);
}
