import { find } from "./dom.js";
import { clockText } from "./words.js";

/** The buttons and the slider of a recording. */
export class Player {
  #bar = find("#player");
  #slider = /** @type {HTMLInputElement} */ (find("#seek"));
  #isHeld = false;

  /** @param {(command: string) => void} send */
  constructor(send) {
    const toggle = () => send(this.#bar.classList.contains("playing") ? "pause" : "play");
    /** @type {Record<string, () => void>} */
    const keys = { " ": toggle, ArrowLeft: () => send("step -1"), ArrowRight: () => send("step 1") };
    find("#play").onclick = toggle;
    find("#back").onclick = keys.ArrowLeft;
    find("#step").onclick = keys.ArrowRight;
    this.#slider.oninput = () => {
      this.#isHeld = true;
      this.#showClock();
    };
    this.#slider.onchange = () => {
      this.#isHeld = false;
      send(`seek ${this.#slider.valueAsNumber.toFixed(3)}`);
    };
    addEventListener("keydown", (event) => {
      const isButtonsOwn = event.key === " " && event.target instanceof HTMLButtonElement;
      if (this.#bar.hidden || !keys[event.key] || isButtonsOwn || event.target instanceof HTMLTextAreaElement) return;
      event.preventDefault();
      keys[event.key]();
    });
  }

  /** @param {Frame["play"]} play */
  show(play) {
    this.#bar.hidden = !play;
    if (!play) return;
    this.#bar.classList.toggle("playing", play.playing);
    find("#play").ariaLabel = play.playing ? "Pause" : "Play";
    if (this.#isHeld) return;
    this.#slider.max = String(play.lengthS);
    this.#slider.valueAsNumber = play.timeS;
    this.#showClock();
  }

  #showClock() {
    find("#clock").textContent = `${clockText(this.#slider.valueAsNumber)} / ${clockText(Number(this.#slider.max))}`;
  }
}
