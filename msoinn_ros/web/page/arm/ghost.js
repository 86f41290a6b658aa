/** Plays a way as a ghost of the arm. Nothing here reaches the robot. */

import { ghost } from "../core/signals.js";

const SPEED = 1.2; // rad a second, of the joint that goes furthest
const SHORTEST_LINE = 0.25; // s, so that a gripper's few millimetres can be seen
const LONGEST_WAY = 12; // s; a longer one is played faster
const TRAIL_POINTS = 120;

/** @param {import("./picture.js").ArmPicture} picture */
export function startGhost(picture) {
  let request = 0;
  ghost.on((given) => {
    const poses = given.filter((pose) => Object.values(pose).every(Number.isFinite));
    cancelAnimationFrame(request);
    const { at, seconds } = timed(poses);
    const count = poses.length > 1 ? TRAIL_POINTS + 1 : 0;
    picture.trail = Array.from({ length: count }, (_, i) => at(i / TRAIL_POINTS));
    const isPlayed = count > 0 && !matchMedia("(prefers-reduced-motion)").matches;
    const start = performance.now();

    function advance() {
      const elapsed = (performance.now() - start) / 1000;
      const share = isPlayed ? Math.min(elapsed / Math.min(seconds, LONGEST_WAY), 1) : 1;
      picture.ghost = poses.length ? at(share) : null;
      picture.redraw();
      if (share < 1) request = requestAnimationFrame(advance);
    }
    advance();
  });
}

/**
 * Return how long the lines between poses take, and the pose at each share of that time.
 * @param {Pose[]} poses
 */
function timed(poses) {
  const times = [0];
  for (let i = 1; i < poses.length; i++) {
    const turns = Object.entries(poses[i]).map(([name, to]) => to - (poses[i - 1][name] ?? to));
    times.push(times[i - 1] + Math.max(...turns.map((by) => Math.abs(by) / SPEED), SHORTEST_LINE));
  }
  const seconds = times[times.length - 1];

  /** @param {number} share */
  function at(share) {
    const end = times.findIndex((time) => time > share * seconds);
    if (end < 0) return poses[poses.length - 1];
    const part = (share * seconds - times[end - 1]) / (times[end] - times[end - 1]);
    const blended = Object.entries(poses[end]).map(([name, to]) => {
      const from = poses[end - 1][name] ?? to;
      return [name, from + part * (to - from)];
    });
    return Object.fromEntries(blended);
  }
  return { at, seconds };
}
