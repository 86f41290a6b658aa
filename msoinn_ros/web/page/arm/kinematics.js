/** Where the arm's links are in a pose, and which pose brings a point of one to a place. */

import {
  apply,
  clamp,
  cross,
  dot,
  minus,
  originOf,
  rotate,
  shift,
  times,
  turn,
} from "./geometry.js";

const ROUNDS = 40;
const LARGEST_TURN = 0.05; // rad in one round

/**
 * Return each link's transform. A joint that the pose lacks is at zero.
 * @param {Link[]} links Parents come first.
 * @param {Pose} pose
 */
export function place(links, pose) {
  /** @type {Matrix[]} */
  const frames = [];
  for (const { parent, origin, joint } of links) {
    const frame = parent < 0 ? origin : times(frames[parent], origin);
    if (joint) {
      const value = joint.gain * (pose[joint.name] ?? 0) + joint.offset;
      const slid = joint.axis.map((part) => part * value);
      frames.push(times(frame, joint.slides ? shift(slid) : turn(joint.axis, value)));
    } else {
      frames.push(frame);
    }
  }
  return frames;
}

/**
 * Return the link that is furthest out along the arm, and how far that is from the root.
 * @param {Link[]} links
 */
export function tipOf(links) {
  /** @type {number[]} */
  const lengths = [];
  for (const { parent, origin } of links) {
    lengths.push((lengths[parent] ?? 0) + Math.hypot(...originOf(origin)));
  }
  const reach = Math.max(...lengths);
  return { tip: lengths.indexOf(reach), reach };
}

/**
 * Pull a point of a link towards a goal, as a hand would: each joint gives way to its torque.
 * @param {Link[]} links
 * @param {Pose} start
 * @param {{link: number, point: Vector}} grip The point is in the link's frame.
 * @param {Vector} goal
 * @param {Slider[]} ranges
 * @returns {Pose} The joints that have a share in it.
 */
export function pull(links, start, grip, goal, ranges) {
  const hinges = [];
  for (let link = grip.link; link >= 0; link = links[link].parent) {
    const { joint } = links[link];
    const range = joint && ranges.find((each) => each.joints.includes(joint.name));
    if (joint && range && !joint.slides) hinges.push({ link, ...joint, ...range });
  }
  const pose = { ...start };
  for (let round = 0; round < ROUNDS; round++) {
    const frames = place(links, pose);
    const point = apply(frames[grip.link], grip.point);
    const force = minus(goal, point);
    const levers = hinges.map(({ link, axis }) =>
      cross(rotate(frames[link], axis), minus(point, originOf(frames[link]))),
    );
    const stiffness = levers.reduce((sum, lever) => sum + dot(lever, lever), 1e-4);
    hinges.forEach(({ name, lower, upper }, i) => {
      const step = clamp(dot(levers[i], force) / stiffness, -LARGEST_TURN, LARGEST_TURN);
      pose[name] = clamp(pose[name] + step, lower, upper);
    });
  }
  return Object.fromEntries(hinges.map(({ name }) => [name, pose[name]]));
}
