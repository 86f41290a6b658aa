/** The eye, which goes round the arm. */

import { apply, applyInverse, clamp, shift, times, turn } from "./geometry.js";

const FOCUS = 2.35; // in widths or heights of the canvas, whichever is less

export class Orbit {
  #yaw = 0.25;
  #pitch = 0.38;
  #zoom = 1;
  /** The size of what is looked at, in metres. */
  reach = 1;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }

  /** From the arm's frame to the eye's. */
  get view() {
    const tilted = turn([1, 0, 0], Math.PI / 2 + this.#pitch);
    const turned = times(tilted, turn([0, 0, 1], -this.#yaw));
    const away = shift([0, 0, (2.6 * this.reach) / this.#zoom]);
    return times(times(away, turned), shift([0, 0, -0.38 * this.reach]));
  }

  /** The focal length, in CSS pixels. */
  get focus() {
    return FOCUS * Math.min(0.8 * this.canvas.clientWidth, this.canvas.clientHeight);
  }

  /**
   * @param {number} right In radians.
   * @param {number} down
   * @param {number} nearer A factor.
   */
  move(right, down, nearer = 1) {
    this.#yaw -= right;
    this.#pitch = clamp(this.#pitch + down, 0.02, 1.5);
    this.#zoom = clamp(this.#zoom * nearer, 0.4, 2);
  }

  /** Return a function that gives a point's place on the canvas, in CSS pixels. */
  projector() {
    const { view, focus } = this;
    const { clientWidth, clientHeight } = this.canvas;
    return (/** @type {Vector} */ point) => {
      const [x, y, z] = apply(view, point);
      return [clientWidth / 2 + (focus * x) / z, clientHeight / 2 + (focus * y) / z];
    };
  }

  /**
   * Return the point under a pointer that is `z` metres from the eye.
   * @param {PointerEvent} pointer
   * @param {number} z
   */
  pointAt({ offsetX, offsetY }, z) {
    const x = offsetX - this.canvas.clientWidth / 2;
    const y = offsetY - this.canvas.clientHeight / 2;
    return applyInverse(this.view, [(x * z) / this.focus, (y * z) / this.focus, z]);
  }
}
