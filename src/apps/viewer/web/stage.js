import { find } from "./dom.js";

/** @typedef {import("./sketch.js").Sketch} Sketch */

const FLOATS_PER_VERTEX = 7;
const FRAGMENT_SHADER = "varying vec4 shade; void main() { gl_FragColor = shade; }";

/** @param {string} body @param {object} options */
function material(body, options) {
  const vertexShader = `attribute vec4 ink; varying vec4 shade; void main() { shade = ink; ${body} }`;
  return new THREE.ShaderMaterial({ vertexShader, fragmentShader: FRAGMENT_SHADER, ...options });
}

/** The WebGL canvas, its two cameras and their controls. It draws in the vehicle frame, and only on change. */
export class Stage {
  canvas = /** @type {HTMLCanvasElement} */ (find("#scene"));
  #renderer = new THREE.WebGLRenderer({ canvas: this.canvas, antialias: true });
  #scene = new THREE.Scene();
  #cameras = { "3d": new THREE.PerspectiveCamera(42, 1, 0.3, 2000), top: new THREE.OrthographicCamera(-1, 1, 1, -1, 1, 400) };
  /** @type {"3d" | "top"} */ #view = "3d";
  #controls;
  #points;
  #lines;
  #faces;
  #isDue = false;
  #isFitted = false;
  onDraw = () => {};

  /** Throws if the browser has no WebGL. */
  constructor() {
    this.#renderer.setClearColor("#0a0e14");
    const flat = material("gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);", {
      transparent: true, depthTest: false, side: THREE.DoubleSide,
    });
    const dots = material(
      `gl_Position = projectionMatrix * modelViewMatrix * vec4(position * 0.01, 1.0);
       gl_PointSize = ${devicePixelRatio.toFixed(2)} * (gl_Position.w == 1.0 ? 1.7 : clamp(45.0 / gl_Position.w, 1.3, 3.0));`, {});
    this.#points = new THREE.Points(new THREE.BufferGeometry(), dots);
    this.#faces = new THREE.Mesh(new THREE.BufferGeometry(), flat);
    this.#lines = new THREE.LineSegments(new THREE.BufferGeometry(), flat);
    for (const object of [this.#points, this.#faces, this.#lines]) this.#scene.add(Object.assign(object, { frustumCulled: false }));
    this.#renderer.sortObjects = false;

    this.#cameras["3d"].up.set(0, 0, 1);
    this.#cameras["3d"].position.set(-19, -6, 15);
    this.#cameras.top.up.set(1, 0, 0);
    this.#cameras.top.position.set(0, 0, 200);
    this.#controls = { "3d": this.#control(this.#cameras["3d"]), top: this.#control(this.#cameras.top) };
    Object.assign(this.#controls["3d"], { maxPolarAngle: Math.PI / 2, minDistance: 2, maxDistance: 300 }).target.set(3, 0.5, 0);
    Object.assign(this.#controls.top, { enableRotate: false, screenSpacePanning: true, minZoom: 0.1, maxZoom: 20 });
    this.#controls.top.mouseButtons.LEFT = THREE.MOUSE.PAN;
    this.#controls.top.touches.ONE = THREE.TOUCH.PAN;
    this.#controls["3d"].update();
    new ResizeObserver(() => this.#resize()).observe(this.canvas);
  }

  /** @param {import("three").Camera} camera */
  #control(camera) {
    const controls = new THREE.OrbitControls(camera, this.canvas);
    controls.enableKeys = false;
    controls.addEventListener("change", () => this.#redraw());
    return controls;
  }

  #resize() {
    const HALF_HEIGHT_M = 16;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.#renderer.setPixelRatio(devicePixelRatio);
    this.#renderer.setSize(width, height, false);
    const aspect = (this.#cameras["3d"].aspect = width / height);
    Object.assign(this.#cameras.top, { left: -HALF_HEIGHT_M * aspect, right: HALF_HEIGHT_M * aspect, top: HALF_HEIGHT_M, bottom: -HALF_HEIGHT_M });
    for (const camera of Object.values(this.#cameras)) camera.updateProjectionMatrix();
    this.#redraw();
  }

  #redraw() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      this.#renderer.render(this.#scene, this.#cameras[this.#view]);
      this.onDraw();
    });
  }

  /** Moves in if most of the first points lie close by, as in a room. @param {ArrayBuffer} points */
  fitOnce(points) {
    const USUAL_REACH_CM = 1200;
    const places = new Int16Array(points);
    if (this.#isFitted || places.length === 0) return;
    this.#isFitted = true;
    const ranges = new Float32Array(places.length / 4).map((_, i) => Math.hypot(places[4 * i], places[4 * i + 1])).sort();
    const scale = Math.max(0.35, Math.min(1, ranges[Math.floor(0.95 * ranges.length)] / USUAL_REACH_CM));
    this.#cameras["3d"].position.multiplyScalar(scale);
    this.#controls["3d"].target.multiplyScalar(scale);
    this.#cameras.top.zoom = 1 / scale;
    this.#cameras.top.updateProjectionMatrix();
  }

  /** @param {"3d" | "top"} view */
  setView(view) {
    this.#view = view;
    for (const [name, controls] of Object.entries(this.#controls)) controls.enabled = name === view;
    this.#redraw();
  }

  /** @param {{geometry: {dispose(): void}}} object @param {import("three").InterleavedBufferAttribute} position @param {import("three").BufferAttribute} ink */
  #replace(object, position, ink) {
    object.geometry.dispose();
    object.geometry = new THREE.BufferGeometry().setAttribute("position", position).setAttribute("ink", ink);
    this.#redraw();
  }

  /** @param {ArrayBuffer} points @param {Uint32Array} colours */
  showPoints(points, colours) {
    const position = new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(new Int16Array(points), 4), 3, 0);
    this.#replace(this.#points, position, new THREE.BufferAttribute(new Uint8Array(colours.buffer), 4, true));
  }

  /** @param {Sketch} sketch */
  showSketch(sketch) {
    for (const [object, floats] of /** @type {const} */ ([[this.#lines, sketch.lines], [this.#faces, sketch.faces]])) {
      const position = new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(new Float32Array(floats), FLOATS_PER_VERTEX), 3, 0);
      const inks = new Float32Array(floats.filter((_, i) => i % FLOATS_PER_VERTEX >= 3));
      this.#replace(object, position, new THREE.BufferAttribute(inks, 4));
    }
  }

  /** Three.js updates a camera's matrices only when it draws, and a click may come before that. */
  #currentCamera() {
    const camera = this.#cameras[this.#view];
    camera.updateMatrixWorld();
    return camera;
  }

  /** In CSS pixels, or null if it is behind the camera. @param {Xyz} place @returns {Xy | null} */
  toScreen(place) {
    const { x, y, z } = new THREE.Vector3(...place).project(this.#currentCamera());
    return Math.abs(z) > 1 ? null : [((1 + x) / 2) * this.canvas.clientWidth, ((1 - y) / 2) * this.canvas.clientHeight];
  }

  /** The line of sight through a pixel. @param {Xy} pixel */
  rayAt([x, y]) {
    const caster = new THREE.Raycaster();
    caster.setFromCamera({ x: (2 * x) / this.canvas.clientWidth - 1, y: 1 - (2 * y) / this.canvas.clientHeight }, this.#currentCamera());
    return caster.ray;
  }

  /** @param {Xy} pixel @param {number} z @returns {Xy | null} */
  placeAt(pixel, z) {
    const place = this.rayAt(pixel).intersectPlane(new THREE.Plane(new THREE.Vector3(0, 0, 1), -z), new THREE.Vector3());
    return place && [place.x, place.y];
  }
}
