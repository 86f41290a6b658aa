/** Dragging turns the view or, where it takes hold of the on-screen arm, poses that. */

import { sandbox } from "../core/signals.js";
import { applyInverse } from "./geometry.js";
import { lead } from "./hand.js";
import { place, pull } from "./kinematics.js";

const TURN = 0.008; // rad a pixel

/** Turns to the right and down, and a zoom. @type {Record<string, [number, number, number?]>} */
const KEYS = {
  ArrowLeft: [-0.15, 0],
  ArrowRight: [0.15, 0],
  ArrowUp: [0, -0.1],
  ArrowDown: [0, 0.1],
  "+": [0, 0, 1.15],
  "-": [0, 0, 1 / 1.15],
};

/** @param {import("./picture.js").ArmPicture} picture */
export function startPointer(picture) {
  const { canvas, orbit } = picture;
  /** @type {((event: PointerEvent) => void) | null} */
  let drag = null;

  /** @type {(right: number, down: number, nearer?: number) => void} */
  function look(right, down, nearer) {
    orbit.move(right, down, nearer);
    picture.redraw();
  }

  /** @param {PointerEvent} last */
  function turnFrom(last) {
    return (/** @type {PointerEvent} */ event) => {
      look(TURN * (event.clientX - last.clientX), TURN * (event.clientY - last.clientY));
      last = event;
    };
  }

  /** @param {PointerEvent} first */
  function takeHold(first) {
    const [hit, ranges] = [picture.pick(first), sandbox.value?.sliders];
    if (!hit || !ranges) return null;
    let { pose } = picture;
    const frame = place(picture.links, pose)[hit.link];
    const grip = { link: hit.link, point: applyInverse(frame, orbit.pointAt(first, hit.z)) };
    return (/** @type {PointerEvent} */ event) => {
      const joints = pull(picture.links, pose, grip, orbit.pointAt(event, hit.z), ranges);
      pose = { ...pose, ...joints };
      lead(joints);
    };
  }

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    drag = takeHold(event) ?? turnFrom(event);
  };
  canvas.onpointermove = (event) => {
    if (drag) drag(event);
    else canvas.style.cursor = sandbox.value && picture.pick(event) ? "grab" : "move";
  };
  canvas.onlostpointercapture = () => {
    drag = null;
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    look(0, 0, Math.exp(-event.deltaY / 800));
  };
  canvas.onkeydown = (event) => {
    if (!KEYS[event.key] || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    look(...KEYS[event.key]);
  };
}
