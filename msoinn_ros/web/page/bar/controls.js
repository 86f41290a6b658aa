/** The mode, the motion state and the stop button, which are always in sight. */

import { post, wordsOf } from "../core/api.js";
import { find, press } from "../core/dom.js";
import { send, stopAnswered } from "../core/link.js";
import { connection, state } from "../core/signals.js";
import { toast } from "../core/toasts.js";

const MOTION = { off: "Motion off", on: "Motion on", moving: "Moving", stopping: "Stopping" };

let awaitsAnswer = false;

export function startControls() {
  const modes = find("modes", HTMLFieldSetElement);
  const [motion, turnOn] = [find("motion"), find("motion-on", HTMLButtonElement)];

  for (const each of modes.querySelectorAll("button")) {
    each.onclick = () => send("mode", { mode: each.value });
  }
  turnOn.onclick = () => turnOn.ariaDisabled === "false" && send("motion_on");
  find("stop").onclick = stop;
  // A touch stops as it lands, also if the finger then slides off.
  find("stop").onpointerdown = stop;
  addEventListener("keydown", onKey, true);
  addEventListener("keyup", onKey, true);
  stopAnswered.on(() => {
    awaitsAnswer = false;
  });
  connection.on(() => awaitsAnswer && stop());

  /** @param {Partial<State>} now */
  function show(now) {
    press(modes, now.mode);
    modes.disabled = !now.mode;
    motion.textContent = now.motion ? MOTION[now.motion] : "Motion unknown";
    motion.className = now.motion ?? "unknown";
    turnOn.ariaDisabled = `${now.motion !== "off"}`;
  }
  state.onChange((now) => ({ mode: now?.mode, motion: now?.motion }), show);
  show({});
}

/** A connection that fails may take the stop or its answer with it, so it is then sent again. */
function stop() {
  awaitsAnswer = send("stop") && connection.value === "live";
  if (awaitsAnswer) return;
  post("stop").catch((error) => {
    toast("bad", `not stopped: ${wordsOf(error)}`, "If the arm moves, use its emergency stop.");
  });
}

/**
 * The space bar never presses a button. In a name it is typed, and stops any motion as well.
 * @param {KeyboardEvent} event
 */
function onKey(event) {
  if (event.key !== " " && event.key !== "Escape") return;
  const { target } = event;
  const isTyped = target instanceof HTMLInputElement && ["text", "search"].includes(target.type);
  if (!isTyped) event.preventDefault();
  const isNeeded = !isTyped || state.value?.motion !== "off";
  if (isNeeded && event.type === "keydown" && !event.repeat) stop();
}
