import { parseFrame } from "./frame.js";

const RETRY_MS = 500;
const LONGEST_SILENCE_MS = 1000;

/** The connection to the viewer's server. It asks for a frame only once the last has been drawn. */
export class Link {
  /** @type {WebSocket | undefined} */ #socket;
  #silence = 0;
  #onFrame;
  #onLoss;

  /** @param {(frame: Frame) => void} onFrame @param {(why: string) => void} onLoss */
  constructor(onFrame, onLoss) {
    this.#onFrame = onFrame;
    this.#onLoss = onLoss;
    this.#connect();
  }

  /** @param {string} command */
  send(command) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(command);
  }

  #connect() {
    const socket = (this.#socket = new WebSocket(`ws://${location.host}/frames`));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.send("next");
    socket.onmessage = ({ data }) => this.#take(parseFrame(data));
    socket.onclose = () => {
      clearTimeout(this.#silence);
      this.#onLoss("The connection to lookout view is lost. Trying again.");
      setTimeout(() => this.#connect(), RETRY_MS);
    };
  }

  /** @param {Frame} frame */
  #take(frame) {
    clearTimeout(this.#silence);
    // A paused recording may rest. Anything else must not be left standing as if it were the present.
    if (!frame.play || frame.play.playing) {
      this.#silence = setTimeout(() => this.#onLoss("Nothing new comes from lookout view."), LONGEST_SILENCE_MS);
    }
    this.#onFrame(frame);
    requestAnimationFrame(() => this.send("next"));
  }
}
