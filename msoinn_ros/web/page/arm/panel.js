/** The arm's panel: its drawing, and what the commander says. */

import { get, oneAtATime, wordsOf } from "../core/api.js";
import { callout, fill, find, sentence } from "../core/dom.js";
import { notice, pose, state, troublesAt } from "../core/signals.js";
import { startGhost } from "./ghost.js";
import { startJoints } from "./joints.js";
import { ArmPicture } from "./picture.js";
import { startPointer } from "./pointer.js";

const UNDESCRIBED =
  "Publish the arm's URDF, as robot_state_publisher does. Teaching works without.";
const RETRY = 3000; // ms
const NEWS_LASTS = 3000; // ms

export function startArm() {
  const picture = new ArmPicture(find("scene", HTMLCanvasElement));
  startPointer(picture);
  startGhost(picture);
  startJoints();
  pose.onChange(
    (joints) => joints,
    (joints) => {
      const isKnown = Object.keys(joints).length > 0;
      find("arm").classList.toggle("stale", !isKnown);
      if (isKnown) picture.pose = joints;
      picture.redraw();
    },
  );
  followScene(picture);
  followCommander();
}

/** @param {ArmPicture} picture */
function followScene(picture) {
  const cover = find("no-scene");
  fill(cover, callout("plain", "Waiting for the arm's description"));
  let retry = 0;
  const load = oneAtATime(async () => {
    clearTimeout(retry);
    try {
      /** @type {Scene} */
      const scene = await get("scene");
      picture.load(scene);
      fill(cover);
      const posing = state.value?.is_sandbox ? "Drag the arm to pose it, or the floor" : "Drag";
      find("scene-hint").textContent = scene.note || `${posing} to look around.`;
    } catch (error) {
      if (!state.value) return;
      picture.load(null);
      if (state.value.mode) fill(cover, callout("plain", wordsOf(error), UNDESCRIBED));
      fill(find("scene-hint"));
      retry = setTimeout(load, RETRY);
    }
  });
  state.onChange(
    (now) => now?.scene,
    (scene) => scene && load(),
  );
}

function followCommander() {
  const [words, troubles, told] = [find("commander"), find("arm-troubles"), find("arm-notice")];
  state.onChange(
    (now) => now?.commander ?? "",
    (said) => {
      words.textContent = words.title = sentence(said);
    },
  );
  state.onChange(
    () => troublesAt("arm"),
    (found) => fill(troubles, ...found.map((each) => callout("bad", each.cause, each.remedy))),
  );
  // What went wrong stays until the next move, mode or attempt. All else goes by itself.
  state.onChange(
    (now) => now?.mode,
    () => fill(told),
  );
  find("motion-on").addEventListener("click", () => fill(told));
  notice.on((now) => {
    if (now?.place === "page") return;
    const message = now && callout(now.tone, now.words, now.remedy);
    fill(told, message);
    if (now?.tone === "plain") setTimeout(() => message?.remove(), NEWS_LASTS);
  });
}
