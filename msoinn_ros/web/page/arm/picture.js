/** Draws the arm among its obstacles, with its shadow and its ghost. */

import { decode } from "../core/api.js";
import { blankPen } from "../core/dom.js";
import { originOf, shift, times } from "./geometry.js";
import { place, tipOf } from "./kinematics.js";
import { Orbit } from "./orbit.js";
import { Raster } from "./raster.js";

const GHOST = [0.3, 0.55, 1];
const SHARP_AFTER = 150; // ms of rest, after which it is drawn more finely
const SHADOW_SCALE = 0.5; // of the others

export class ArmPicture {
  /** @type {Link[]} */
  links = [];
  /** @type {Pose} */
  pose = {};
  /** @type {Pose | null} */
  ghost = null;
  /** The poses along the ghost's way, close together. @type {Pose[]} */
  trail = [];
  /** The link of an obstacle is -1. @type {(Solid & {link: number})[]} */
  #solids = [];
  #layers = { shadow: new Raster(), arm: new Raster(), ghost: new Raster() };
  #floor = 0;
  #request = 0;
  #sharpening = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.orbit = new Orbit(canvas);
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  /** @param {Scene | null} scene */
  load(scene) {
    this.links = scene?.links ?? [];
    this.#floor = scene?.floor ?? 0;
    /** @type {(parts: Part[], link: number) => (Solid & {link: number})[]} */
    const unpack = (parts, link) =>
      parts.map((part) => ({
        ...part,
        link,
        corners: new Float32Array(decode(part.corners).buffer),
      }));
    this.#solids = [
      ...unpack(scene?.obstacles ?? [], -1),
      ...this.links.flatMap(({ parts }, i) => unpack(parts, i)),
    ];
    if (scene) this.orbit.reach = Math.max(tipOf(this.links).reach, 0.1);
    this.redraw();
  }

  redraw() {
    this.#request ||= requestAnimationFrame(() => {
      this.#request = 0;
      this.#paint(Math.min(devicePixelRatio, 1.5));
      clearTimeout(this.#sharpening);
      this.#sharpening = setTimeout(() => this.#paint(Math.max(devicePixelRatio, 2)), SHARP_AFTER);
    });
  }

  /** Return the link under a pointer, and its distance. @param {PointerEvent} pointer */
  pick({ offsetX, offsetY }) {
    const { clientWidth, clientHeight } = this.canvas;
    const hit = this.#layers.arm.pick(offsetX / clientWidth, offsetY / clientHeight);
    return hit && hit.owner >= 0 ? { link: hit.owner, z: hit.z } : null;
  }

  /** @param {number} scale Pixels that are drawn for each CSS pixel. */
  #paint(scale) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const pen = blankPen(this.canvas, width, height, scale);
    if (!this.links.length) return;
    this.#drawFloor(pen);

    const { view, focus } = this.orbit;
    const { shadow, arm, ghost } = this.#layers;
    const onFloor = times(view, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, this.#floor]);
    const frames = place(this.links, this.pose);
    const ghostFrames = this.ghost && place(this.links, this.ghost);
    const coarse = scale * SHADOW_SCALE;
    shadow.clear(width * coarse, height * coarse, focus * coarse);
    arm.clear(width * scale, height * scale, focus * scale);
    if (ghostFrames) ghost.clear(width * scale, height * scale, focus * scale);
    for (const { link, ...solid } of this.#solids) {
      const frame = frames[link] ?? shift([0, 0, 0]);
      shadow.draw({ ...solid, colour: [0, 0, 0] }, times(onFloor, frame));
      arm.draw(solid, times(view, frame), link);
      if (ghostFrames?.[link])
        ghost.draw({ ...solid, colour: GHOST }, times(view, ghostFrames[link]));
    }

    /** @type {(layer: Raster, opacity: number) => void} */
    const lay = (layer, opacity) => {
      pen.globalAlpha = opacity;
      pen.drawImage(layer.finish(), 0, 0, width, height);
    };
    lay(shadow, 0.14);
    lay(arm, 1);
    if (ghostFrames) {
      ghost.hideBehind(arm);
      lay(ghost, 0.6);
    }
    this.#drawTrail(pen);
  }

  /** @param {CanvasRenderingContext2D} pen */
  #drawFloor(pen) {
    const [project, radius] = [this.orbit.projector(), 0.85 * this.orbit.reach];
    /** @type {(share: number, angle: number) => Vector} */
    const at = (share, angle) =>
      project([share * radius * Math.cos(angle), share * radius * Math.sin(angle), this.#floor]);
    const angles = Array.from({ length: 73 }, (_, i) => (i * Math.PI) / 36);
    pen.strokeStyle = "#8893a540";
    pen.fillStyle = "#8893a50d";
    for (const share of [1, 0.75, 0.5, 0.25]) {
      trace(
        pen,
        angles.map((angle) => at(share, angle)),
      );
      pen.fill();
    }
    for (const angle of angles.filter((_, i) => i % 6 === 3))
      trace(pen, [at(0.25, angle), at(1, angle)]);
  }

  /** @param {CanvasRenderingContext2D} pen */
  #drawTrail(pen) {
    const [project, { tip }] = [this.orbit.projector(), tipOf(this.links)];
    Object.assign(pen, { globalAlpha: 1, strokeStyle: "#4d8cff", lineWidth: 2 });
    pen.setLineDash([5, 5]);
    trace(
      pen,
      this.trail.map((pose) => project(originOf(place(this.links, pose)[tip]))),
    );
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Vector[]} points
 */
function trace(pen, points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}
