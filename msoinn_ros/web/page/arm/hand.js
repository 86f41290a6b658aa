/** Leads the on-screen arm of `msoinn try`, as a hand leads a real one. */

import { oneAtATime, post } from "../core/api.js";
import { notice } from "../core/signals.js";
import { complain } from "../core/toasts.js";

/** @type {Pose} */
let wanted = {};
let wasHeldUp = false;

const sendWanted = oneAtATime(async () => {
  const joints = wanted;
  wanted = {};
  const { obstruction } = await post("sandbox/pose", joints);
  if (obstruction) notice.set({ place: "arm", tone: "plain", words: obstruction, remedy: "" });
  else if (wasHeldUp) notice.set(null);
  wasHeldUp = Boolean(obstruction);
});

/** @param {Pose} joints */
export function lead(joints) {
  Object.assign(wanted, joints);
  sendWanted().catch(complain);
}
