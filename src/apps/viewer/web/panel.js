// The words and figures beside the scene.

import { element, fillFacts, find, swatch } from "./dom.js";
import { isOfInterest, xy } from "./frame.js";
import { ACCENT, lookOf, zoneLookOf } from "./palette.js";
import { Plot } from "./plot.js";
import { causeInWords, enumInWords, reasonInWords, statusOf } from "./words.js";

const MOST_ROWS = 60;
const latency = new Plot(find("#timing canvas"), ACCENT);
const learned = new Plot(find("#learning canvas"), "#3ddc97");
let adoptionsBefore = Infinity;

/** @param {Vector} vector */
const lengthOf = (vector) => Math.hypot(...xy(vector));

/** @param {Track} track */
const motionOf = (track) => (track.moving ? `${lengthOf(track.velocity).toFixed(1)} m/s` : track.remembered ? "hidden" : "still");

/** @param {string} text @param {string} tone */
export function showStatus(text, tone) {
  const pill = find("#status");
  pill.className = `pill ${tone}`;
  if (pill.textContent !== text) pill.textContent = text;
}

/** @param {Snapshot} snapshot */
function showHealth({ health, ego }) {
  const { name, tone, verdict } = statusOf(health);
  showStatus(name, tone);
  find("#verdict").textContent = verdict;
  find("#reasons").replaceChildren(...(health.reasons ?? []).map((reason) => element("li", reasonInWords(reason))));
  const observed = health.observed ?? [];
  fillFacts("#facts", [
    ...(health.lidars ?? []).map(({ model = "Clouds", turnRateHz, packetsLost }, i) => [
      `Lidar ${i}`,
      turnRateHz ? `${model} at ${turnRateHz.toFixed(1)} Hz${packetsLost ? `, ${packetsLost} packets lost` : ""}` : "silent",
    ]),
    ...(health.cameras ?? []).map(({ state }, i) => [`Camera ${i}`, enumInWords(state, "CAMERA_STATE_")]),
    ["Seen", `${(360 * observed.filter(Boolean).length) / Math.max(observed.length, 1)}° of 360°`],
    ["Own speed", observed.includes(true) ? `${lengthOf(ego.velocity).toFixed(1)} m/s` : "unknown"],
  ]);
}

/** @param {Snapshot} snapshot */
function showZones({ zones = [], timeNs = "0" }) {
  find("#zones").hidden = zones.length === 0;
  find("#zones ul").replaceChildren(...zones.map((zone) => {
    const { name, tone } = zoneLookOf(zone);
    const { nearestDistance, timeToContact, drop } = zone;
    const remark = nearestDistance !== undefined ? `${drop ? "a drop " : ""}at ${nearestDistance.toFixed(1)} m`
      : timeToContact ? `contact in ${timeToContact.toFixed(1)} s` : "";
    const row = element("li", "");
    row.append(element("span", zone.name), element("span", remark), element("span", name, `pill ${tone}`));
    row.append(...(zone.causes ?? []).map((cause) => element("p", causeInWords(cause, timeNs), "cause")));
    return row;
  }));
}

/** The nearest come first. Under the pointer rows keep their order, so that one can be clicked.
 * @param {Track[]} tracks @param {string | null} selected */
function showTracks(tracks, selected) {
  const listed = tracks.filter(isOfInterest).sort((a, b) => lengthOf(a.position) - lengthOf(b.position)).slice(0, MOST_ROWS);
  find("#tracks small").textContent = `${tracks.length}, ${tracks.filter(({ moving }) => moving).length} moving`;
  const list = find("#tracks ul");
  const isInUse = list.matches(":hover, :focus-within");
  const buttons = new Map([...list.querySelectorAll("button")].map((button) => [button.value, button]));
  for (const track of listed) {
    let button = buttons.get(track.id);
    if (!buttons.delete(track.id) || !button) {
      button = Object.assign(document.createElement("button"), { value: track.id });
      list.appendChild(element("li", "")).append(button);
    }
    if (!isInUse) list.append(/** @type {Element} */ (button.parentElement));
    const { name, colour } = lookOf(track);
    button.ariaPressed = String(track.id === selected);
    button.replaceChildren(swatch(colour), ...[`${name} ${track.id}`, `${lengthOf(track.position).toFixed(1)} m`, motionOf(track)].map((text) => element("span", text)));
  }
  for (const gone of buttons.values()) gone.parentElement?.remove();
}

/** @param {Track | undefined} track @param {string | null} selected */
function showDetails(track, selected) {
  find("#details").hidden = selected === null;
  find("#details h2 span").textContent = `${track ? lookOf(track).name : "Track"} ${selected}`;
  if (!track) return fillFacts("#details dl", [["This track is not in the snapshot.", ""]]);
  const { position, size, covariance = [0], kindProbabilities = [0], unseenMs = 0 } = track;
  fillFacts("#details dl", [
    ["Position", `${xy(position).map((value) => value.toFixed(2)).join(", ")} m ± ${Math.sqrt(covariance[0]).toFixed(2)}`],
    ["Speed", motionOf(track)],
    ["Size", `${[size.length, size.width, size.height].map((value = 0) => value.toFixed(2)).join(" × ")} m`],
    ["Sure of its kind", `${Math.round(100 * Math.max(...kindProbabilities))} %`],
    ["Known for", `${((track.ageMs ?? 0) / 1000).toFixed(1)} s`],
    ["Last seen", `${unseenMs} ms ago, ${track.pointCount ?? 0} returns`],
  ]);
}

/** Once for each new snapshot. @param {Frame} frame @param {Snapshot} snapshot */
export function plotFigures({ play, latencyMs }, { health, learning = {} }) {
  // A recording has no latency, so the work that a snapshot took stands in.
  const milliseconds = play ? Object.values(health.stageTimes ?? {}).reduce((sum, us) => sum + us / 1000, 0) : latencyMs;
  find("#timing h2 span").textContent = play ? "Work for a snapshot" : "Latency";
  if (milliseconds !== null) latency.add(milliseconds);
  find("#timing small").textContent = milliseconds === null ? "unknown" : `median ${latency.median().toFixed(1)} ms`;

  const { adoptions = 0, samples = 0, model, state } = learning;
  const isOff = state === "LEARNING_STATE_OFF";
  find("#learning small").textContent = state === "LEARNING_STATE_LEARNING" ? "under way" : enumInWords(state, "LEARNING_STATE_");
  find("#learning canvas").hidden = isOff;
  find("#learning p").textContent = isOff ? `Model: ${model}` : `${samples} samples, ${adoptions} better models (■)`;
  if (!isOff) learned.add(Number(samples), adoptions > adoptionsBefore);
  adoptionsBefore = adoptions;
}

/** @param {Snapshot} snapshot @param {string | null} selected */
export function showPanel(snapshot, selected) {
  const tracks = snapshot.tracks ?? [];
  showHealth(snapshot);
  showDetails(tracks.find(({ id }) => id === selected), selected);
  showZones(snapshot);
  showTracks(tracks, selected);
}
