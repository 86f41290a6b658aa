/** Draws triangles with a depth buffer. An arm has few, and this needs no graphics driver. */

import { tag } from "../core/dom.js";

const NEAREST = 0.02; // m from the eye
const LIGHT = [-0.36, -0.72, -0.59]; // towards it: left, up and behind the eye

/** The eye looks along z, with x to the right and y down. */
export class Raster {
  canvas = tag("canvas");
  #image = new ImageData(1, 1);
  #pixels = new Uint32Array(1);
  /** 1 / z, which is linear across the screen. */
  #nearness = new Float32Array(1);
  #owners = new Int16Array(1);
  #focus = 1;

  /**
   * @param {number} width
   * @param {number} height
   * @param {number} focus The focal length, in pixels like the others.
   */
  clear(width, height, focus) {
    const [across, down] = [Math.ceil(width) || 1, Math.ceil(height) || 1];
    if (across !== this.#image.width || down !== this.#image.height) {
      [this.canvas.width, this.canvas.height] = [across, down];
      this.#image = new ImageData(across, down);
      this.#pixels = new Uint32Array(this.#image.data.buffer);
      this.#nearness = new Float32Array(across * down);
      this.#owners = new Int16Array(across * down);
    }
    this.#pixels.fill(0);
    this.#nearness.fill(0);
    this.#focus = focus;
  }

  /**
   * @param {Solid} solid
   * @param {Matrix} m From the solid's frame to the eye's.
   * @param {number} owner What `pick` says of its pixels.
   */
  draw({ colour, corners }, m, owner = -1) {
    const p = new Float64Array(9);
    for (let first = 0; first < corners.length; first += 9) {
      for (let i = 0; i < 9; i++) {
        const corner = first + i - (i % 3);
        const row = 4 * (i % 3);
        p[i] = m[row] * corners[corner] + m[row + 1] * corners[corner + 1];
        p[i] += m[row + 2] * corners[corner + 2] + m[row + 3];
      }
      if (Math.min(p[2], p[5], p[8]) < NEAREST) continue;
      const shade = shaded(colour, p);
      for (let i = 0; i < 9; i += 3) {
        p[i + 2] = 1 / p[i + 2];
        p[i] = this.#image.width / 2 + this.#focus * p[i] * p[i + 2];
        p[i + 1] = this.#image.height / 2 + this.#focus * p[i + 1] * p[i + 2];
      }
      this.#fill(p, shade, owner);
    }
  }

  /** Leave out what is drawn behind or in another's surfaces. @param {Raster} other Of this size. */
  hideBehind(other) {
    const theirs = other.#nearness;
    for (let at = 0; at < theirs.length; at++) {
      if (this.#nearness[at] < 1.002 * theirs[at]) this.#pixels[at] = 0;
    }
  }

  /** Return the canvas, with all that has been drawn. */
  finish() {
    this.canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
    return this.canvas;
  }

  /**
   * Return what was drawn at a place, given as shares of the size, and its z.
   * @param {number} x
   * @param {number} y
   */
  pick(x, y) {
    const { width, height } = this.#image;
    const at = Math.floor(y * height) * width + Math.floor(x * width);
    return this.#nearness[at] ? { owner: this.#owners[at], z: 1 / this.#nearness[at] } : null;
  }

  /**
   * @param {Float64Array} p Three corners: x and y in pixels, and nearness.
   * @param {number} shade
   * @param {number} owner
   */
  #fill(p, shade, owner) {
    const { width, height } = this.#image;
    const [pixels, nearness, owners] = [this.#pixels, this.#nearness, this.#owners];
    const area = (p[3] - p[0]) * (p[7] - p[1]) - (p[6] - p[0]) * (p[4] - p[1]);
    if (!area) return;
    const byX = ((p[5] - p[2]) * (p[7] - p[1]) - (p[8] - p[2]) * (p[4] - p[1])) / area;
    const byY = ((p[8] - p[2]) * (p[3] - p[0]) - (p[5] - p[2]) * (p[6] - p[0])) / area;
    const bottom = Math.min(Math.max(p[1], p[4], p[7]), height - 1);
    for (let y = Math.max(Math.ceil(Math.min(p[1], p[4], p[7])), 0); y <= bottom; y++) {
      let left = Infinity;
      let right = -Infinity;
      for (let a = 0, b = 6; a < 9; b = a, a += 3) {
        if (p[a + 1] <= y === p[b + 1] <= y) continue;
        const x = p[a] + ((p[b] - p[a]) * (y - p[a + 1])) / (p[b + 1] - p[a + 1]);
        left = Math.min(left, x);
        right = Math.max(right, x);
      }
      for (let x = Math.max(Math.ceil(left), 0); x <= right && x < width; x++) {
        const near = p[2] + byX * (x - p[0]) + byY * (y - p[1]);
        const at = y * width + x;
        if (near <= nearness[at]) continue;
        nearness[at] = near;
        pixels[at] = shade;
        owners[at] = owner;
      }
    }
  }
}

/**
 * Return a triangle's colour as a pixel, lit on the side that faces the eye.
 * @param {Vector} colour Red, green and blue, from 0 to 1.
 * @param {Float64Array} p Its corners in the eye's frame.
 */
function shaded(colour, p) {
  const x = (p[4] - p[1]) * (p[8] - p[2]) - (p[5] - p[2]) * (p[7] - p[1]);
  const y = (p[5] - p[2]) * (p[6] - p[0]) - (p[3] - p[0]) * (p[8] - p[2]);
  const z = (p[3] - p[0]) * (p[7] - p[1]) - (p[4] - p[1]) * (p[6] - p[0]);
  const length = Math.sqrt(x * x + y * y + z * z) * -Math.sign(x * p[0] + y * p[1] + z * p[2]);
  const lit = (1 + (x * LIGHT[0] + y * LIGHT[1] + z * LIGHT[2]) / length) / 2;
  const level = 255 * (0.5 + 0.62 * lit * lit);
  const gloss = 34 * lit ** 6;
  /** @type {(part: number) => number} */
  const channel = (part) => Math.min(colour[part] * level + gloss, 255) << (8 * part);
  return 0xff000000 | channel(0) | channel(1) | channel(2);
}
