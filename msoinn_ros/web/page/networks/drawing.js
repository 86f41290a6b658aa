/** Draws one network. Its nodes glide to their new places, and new ones swell into being. */

import { blankPen, colourOf } from "../core/dom.js";

const GLIDE = 700; // ms
const UNLINKED = "#8893a5";
const MARGIN = [40, 20]; // pixels
const TITLE = 12; // pixels, in height
const HALO = 1.5; // the radius of a camera's cluster, whose nodes lie within 1

/** @typedef {{x: number, y: number, size: number}} Spot */

export class NetworkDrawing {
  /** The entry that is in view. @type {number | null | undefined} */
  lit = null;
  /** Where the present input lies, in the network's own plane. @type {Vector | null} */
  input = null;
  /** @type {Network | null} */
  network = null;
  /** @type {Map<number, Spot>} */
  #from = new Map();
  /** As they were last drawn, in pixels. @type {Map<number, Spot>} */
  #spots = new Map();
  #changedAt = 0;
  #request = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    new ResizeObserver(() => this.redraw()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw());
  }

  /** @param {Network | null} network */
  show(network) {
    if (JSON.stringify(network) === JSON.stringify(this.network)) return;
    [this.network, this.#from] = [network, this.#spots];
    this.#changedAt = matchMedia("(prefers-reduced-motion)").matches ? -GLIDE : performance.now();
    this.redraw();
  }

  redraw() {
    this.#request ||= requestAnimationFrame(() => {
      this.#request = 0;
      const share = Math.min((performance.now() - this.#changedAt) / GLIDE, 1);
      this.#paint(1 - (1 - share) ** 3);
      if (share < 1) this.redraw();
    });
  }

  /** @param {number} share Of the way from the last layout to this one. */
  #paint(share) {
    const { canvas, network } = this;
    const size = [canvas.clientWidth, canvas.clientHeight];
    const pen = blankPen(canvas, size[0], size[1], devicePixelRatio);
    if (!network) return;
    const { locate, zoom } = fitted(network, size);
    const colours = new Map(network.clusters.map(({ id, entry }) => [id, colourOf(entry)]));
    const centres = new Map(network.clusters.map(({ id, at }) => [id, at]));

    this.#spots = new Map(
      network.nodes.map(([id, cluster, signals, ...at]) => {
        const [x, y] = locate(at, centres.get(cluster));
        const size = cluster < 0 ? 2 : Math.min(2.5 + 0.7 * Math.log2(1 + signals), 7);
        const from = this.#from.get(id) ?? { x, y, size: 0 };
        /** @type {(a: number, b: number) => number} */
        const mix = (a, b) => a + share * (b - a);
        return [id, { x: mix(from.x, x), y: mix(from.y, y), size: mix(from.size, size) }];
      }),
    );
    const halo = network.projection ? 12 : HALO * zoom;
    for (const { entry, at } of network.clusters) {
      disc(pen, locate(at), halo, colourOf(entry), share * (entry === this.lit ? 0.38 : 0.12));
    }
    this.#drawEdges(pen, network);
    for (const [id, cluster] of network.nodes) {
      const { x, y, size } = /** @type {Spot} */ (this.#spots.get(id));
      disc(pen, [x, y], size, colours.get(cluster) ?? UNLINKED, 1);
    }
    pen.fillStyle = pen.strokeStyle = getComputedStyle(canvas).color;
    drawTitles(
      pen,
      network.clusters.map(({ title, at }) => ({ title, at: locate(at) })),
      halo,
    );
    if (this.input) {
      const [x, y] = locate(this.input).map((v, i) => Math.min(Math.max(v, 9), size[i] - 9));
      pen.beginPath();
      pen.arc(x, y, 8, 0, 2 * Math.PI);
      pen.stroke();
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Network} network
   */
  #drawEdges(pen, network) {
    Object.assign(pen, { globalAlpha: 0.7, strokeStyle: UNLINKED, lineWidth: 1.3 });
    pen.beginPath();
    for (const [one, other] of network.edges.map((ends) => ends.map((id) => this.#spots.get(id)))) {
      if (!one || !other) continue;
      pen.moveTo(one.x, one.y);
      pen.lineTo(other.x, other.y);
    }
    pen.stroke();
  }
}

/**
 * Return how to bring a network's plane onto a canvas, with all its nodes in sight.
 * A camera's clusters spread over all the room that there is, and each stays round.
 * @param {Network} network
 * @param {Vector} size
 */
function fitted({ nodes, clusters, projection }, size) {
  const room = projection ? 0.05 : HALO;
  const points = projection ? nodes.map((node) => node.slice(3)) : clusters.map(({ at }) => at);
  const spans = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    return [Math.min(...values) - room, Math.max(...values) + room];
  });
  const zooms = spans.map(([low, high], axis) => (size[axis] - 2 * MARGIN[axis]) / (high - low));
  const zoom = Math.max(Math.min(...zooms, projection ? 160 : 26), 1);
  const spreads = zooms.map((most) => (projection ? zoom : Math.min(most, 2.5 * zoom)));
  /** @type {(point: Vector, centre?: Vector) => Vector} */
  const locate = (point, centre = point) =>
    spans.map(([low, high], axis) => {
      const middle = (size[axis] - TITLE * axis) / 2;
      const spread = spreads[axis] * (centre[axis] - (low + high) / 2);
      return middle + spread + zoom * (point[axis] - centre[axis]);
    });
  return { locate, zoom };
}

/**
 * Write each title under its cluster, unless another is in the way.
 * @param {CanvasRenderingContext2D} pen
 * @param {{title: string, at: Vector}[]} labels
 * @param {number} below
 */
function drawTitles(pen, labels, below) {
  Object.assign(pen, { globalAlpha: 1, font: "12px system-ui, sans-serif", textAlign: "center" });
  /** @type {Vector[]} */
  const taken = [];
  for (const { title, at } of labels) {
    const words = title.length > 18 ? `${[...title].slice(0, 17).join("")}…` : title;
    const [x, y, half] = [at[0], at[1] + below + TITLE, pen.measureText(words).width / 2 + 3];
    if (taken.some(([u, v, other]) => Math.abs(x - u) < half + other && Math.abs(y - v) < 14))
      continue;
    taken.push([x, y, half]);
    pen.fillText(words, x, y);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Vector} centre
 * @param {number} radius
 * @param {string} colour
 * @param {number} opacity
 */
function disc(pen, [x, y], radius, colour, opacity) {
  Object.assign(pen, { globalAlpha: opacity, fillStyle: colour });
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}
