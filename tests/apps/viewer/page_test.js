import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { LOOKOUT, LOOKOUTD, launchBrowser, openViewer, scratchFolder, screenshot, start } from "./rig.js";

const SCENE = `
camera: {}
objects:
  - {shape: person, x_m: 6, y_m: 2, heading_deg: 180}
  - {shape: person, x_m: 8, y_m: -4, vy_mps: 0.9}
  - {shape: wall, from: [12, -9], to: [12, 9]}
`;
const SETTINGS = ["motion.source=fixed", "lidars.0.mount.z_m=1"];
const set = (settings) => settings.flatMap((setting) => ["--set", setting]);

const browser = await launchBrowser();
after(() => browser.close());

function writeScene(t) {
  const folder = scratchFolder(t);
  writeFileSync(join(folder, "scene.yaml"), SCENE);
  return { folder, scene: join(folder, "scene.yaml") };
}

function record(t, name = "walk.pcap") {
  const { folder, scene } = writeScene(t);
  const [capture, images] = [join(folder, name), join(folder, "images")];
  execFileSync(LOOKOUT, ["sim", scene, "--seconds", "6", "--output", capture, "--images", images], { stdio: "ignore" });
  const camera = [`cameras.0.device=${images}`, `cameras.0.calibration=${images}/camera_info.yaml`, "cameras.0.mount.z_m=0.9"];
  return { folder, words: [capture, ...set([...SETTINGS, ...camera])] };
}

const clockShows = (page, pattern) => page.locator("#clock").filter({ hasText: pattern }).waitFor();

async function pauseAt(page, seconds) {
  await page.locator("#player").waitFor();
  await page.locator("#step").click();
  await page.locator("#player:not(.playing)").waitFor();
  await page.locator("#seek").fill(String(seconds));
  await page.locator("#seek").evaluate((slider) => slider.blur());
}

/** Of a place in the view from above, which is 32 m high with x up. */
async function pixelOf(page, x, y) {
  const box = await page.locator("#scene").boundingBox();
  return [box.x + box.width / 2 - (y * box.height) / 32, box.y + box.height / 2 - (x * box.height) / 32];
}

/** How many pixels of the scene have exactly this colour. */
async function countPixels(page, [red, green, blue]) {
  const png = await page.locator("#scene").screenshot();
  return page.evaluate(async ([bytes, word]) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    return new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer).filter((each) => (each & 0xffffff) === word).length;
  }, [[...png], red | (green << 8) | (blue << 16)]);
}

const OBSTACLE = [0xe8, 0xee, 0xf7];

test("a recording shows its points and tracks, and can be sought, stepped and inspected", async (t) => {
  const { page } = await openViewer(t, browser, record(t, "<img src=x onerror=alert(1)>.pcap").words);
  await pauseAt(page, 4);
  const walkersY = async () => Number((await page.locator("#details dd").first().innerText()).match(/, (\S+) m/)[1]);
  await page.locator("#tracks button", { hasText: /Pedestrian.*m\/s/ }).click();
  await page.locator("#details dd", { hasText: /, -0\.[3-5]\d m/ }).waitFor();
  assert.equal(await page.locator("#source").innerText(), "<img src=x onerror=alert(1)>.pcap");
  assert.equal(await page.locator("#status").innerText(), "OK");
  assert.equal(await page.locator("#cameras canvas").count(), 1);
  assert.ok((await countPixels(page, OBSTACLE)) > 500);
  await screenshot(page, "recording");

  await page.getByRole("button", { name: "Height" }).click();
  assert.equal(await countPixels(page, OBSTACLE), 0);

  await page.locator("#seek").fill("2");
  await page.locator("#details dd", { hasText: /, -2\.[1-3]\d m/ }).waitFor();
  const [clock, y] = [await page.locator("#clock").innerText(), await walkersY()];
  await page.locator("#step").click();
  await page.locator("#clock").filter({ hasNotText: clock }).waitFor();
  assert.ok((await walkersY()) > y);
  await page.locator("#back").click();
  await clockShows(page, clock);
  assert.equal(await walkersY(), y);

  await page.getByRole("button", { name: "From above" }).click();
  await page.mouse.click(...(await pixelOf(page, 6, 2)));
  await page.locator("#details dd", { hasText: "still" }).waitFor();
  await page.mouse.click(...(await pixelOf(page, -6, 2)));
  await page.locator("#details").waitFor({ state: "hidden" });

  await page.locator("#seek").fill("5");
  await page.locator("#play").click();
  await clockShows(page, /^(\S+) \/ \1$/);
  await page.locator("#player:not(.playing)").waitFor();
});

test("a click follows a change of view that has not been drawn yet", async (t) => {
  const { page } = await openViewer(t, browser, record(t).words);
  await pauseAt(page, 2);
  await page.locator("#tracks button", { hasText: /Pedestrian.*still/ }).waitFor();
  await page.evaluate(async () => {
    const nextFrame = requestAnimationFrame;
    globalThis.requestAnimationFrame = () => 0;
    await new Promise((done) => nextFrame(done));
  });
  await page.getByRole("button", { name: "From above" }).click();
  await page.mouse.click(...(await pixelOf(page, 6, 2)));
  assert.match(await page.locator("#details").innerText(), /still/);
});

test("what is drawn is YAML that Lookout accepts and shows", async (t) => {
  const { folder, words } = record(t);
  const { page } = await openViewer(t, browser, words);
  await pauseAt(page, 1);
  await page.getByRole("button", { name: "From above" }).click();
  const draw = async (tool, places) => {
    await page.getByRole("button", { name: tool, exact: true }).click();
    for (const [x, y] of places) await page.mouse.click(...(await pixelOf(page, x, y)));
  };
  // The fourth corner would cross the first side.
  await draw("Zone", [[2, 3], [7, 3], [7, 0], [4, 5], [2, 0], [2, 3]]);
  await draw("Body box", [[0.5, 0.5], [-0.5, -0.5]]);
  const yaml = await page.locator("#yaml").inputValue();
  const corners = JSON.parse(yaml.match(/polygon_m: (.*)/)[1]);
  assert.deepEqual(corners.map((corner) => corner.map((value) => Math.abs(Math.round(value)))), [[2, 3], [7, 3], [7, 0], [2, 0]]);
  assert.match(yaml, /z_m: \[0, 0.95\]/);
  await screenshot(page, "drawing");

  writeFileSync(join(folder, "drawn.yaml"), yaml);
  const again = await openViewer(t, browser, [...words, "--config", join(folder, "drawn.yaml")]);
  await again.page.locator("#zones li", { hasText: /zone1.*occupied/ }).waitFor();
});

test("the page says when the daemon or its own server is lost, and recovers", async (t) => {
  const { folder, scene } = writeScene(t);
  const endpoint = `ipc://${folder}/snapshots`;
  async function startDaemon() {
    const settings = [...SETTINGS, "lidars.0.listen=127.0.0.1:0", `publish.endpoint=${endpoint}`, `state_dir=${folder}`, "real_time.priority=0"];
    const daemon = start(t, LOOKOUTD, set(settings));
    start(t, LOOKOUT, ["sim", scene, "--to", await daemon.logged(/listening on UDP (\S+)\n/)]);
    return daemon;
  }
  const { page, viewer } = await openViewer(t, browser, ["--daemon", endpoint], { width: 800, height: 600 });
  const isLost = (why) => page.locator("body.lost #alert", { hasText: why }).waitFor();
  const isBack = () => page.locator("body:not(.lost) #tracks button", { hasText: "Pedestrian" }).first().waitFor();
  await isLost("is lookoutd running?");

  const daemon = await startDaemon();
  await isBack();
  for (let tries = 0; (await countPixels(page, OBSTACLE)) < 200; ++tries) assert.ok(tries < 30, "no points are drawn");
  await daemon.stop();
  await isLost("No data from the daemon");
  assert.equal(await page.locator("#status").innerText(), "No data");
  await screenshot(page, "lost");

  await startDaemon();
  await isBack();
  viewer.child.kill("SIGSTOP");
  await isLost("Nothing new comes");
  viewer.child.kill("SIGCONT");
  await isBack();
  await viewer.stop();
  await isLost("connection to lookout view is lost");
});

test("a browser without WebGL is told so, and still gets the words", async (t) => {
  const plain = await launchBrowser("--disable-3d-apis");
  const { page } = await openViewer(t, plain, record(t).words);
  t.after(() => plain.close());
  await page.locator("#alert", { hasText: "No WebGL" }).waitFor();
  await page.locator("#tracks button", { hasText: "Pedestrian" }).first().waitFor();
});
