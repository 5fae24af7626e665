// Real programs and a real browser, all on loopback.

import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { chromium } from "playwright-core";

const BUILD = resolve("build");
export const LOOKOUT = join(BUILD, "lookout");
export const LOOKOUTD = join(BUILD, "lookoutd");

export function scratchFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), "lookout-"));
  test.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs until the test ends. `logged` waits for a pattern on standard error, and gives its first group. */
export function start(test, program, words) {
  const child = spawn(program, words, { stdio: ["ignore", "ignore", "pipe"] });
  const ended = new Promise((done) => child.on("close", done));
  const stop = () => (child.kill("SIGKILL"), ended);
  test.after(stop);
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  async function logged(pattern) {
    while (!pattern.test(log)) {
      if (child.exitCode !== null) throw new Error(`${program} has ended: ${log}`);
      await new Promise((done) => setTimeout(done, 20));
    }
    return log.match(pattern)[1];
  }
  return { child, logged, stop };
}

export function launchBrowser(...args) {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", "--disable-quic", ...args] });
}

/** Starts `lookout view` and opens its page. Any error on the page, or request elsewhere, fails the test. */
export async function openViewer(test, browser, words, viewport = { width: 1100, height: 700 }) {
  const viewer = start(test, LOOKOUT, ["view", "--listen", "127.0.0.1:0", ...words]);
  const url = await viewer.logged(/viewer is at (\S+)\n/);
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(60000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(new Error(`asked for ${request.url()}`)));
  test.after(async () => {
    await page.close();
    if (faults.length) throw faults[0];
  });
  await page.goto(url);
  return { page, viewer };
}

export function screenshot(page, name) {
  mkdirSync(join(BUILD, "screenshots"), { recursive: true });
  return page.screenshot({ path: join(BUILD, "screenshots", `${name}.png`) });
}
