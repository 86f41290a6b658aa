/** Each joint's measured position, with a slider where the arm is the on-screen one. */

import { fill, find, tag } from "../core/dom.js";
import { pose, sandbox } from "../core/signals.js";
import { lead } from "./hand.js";

const LEFT_ALONE = 800; // ms after a touch, from when on a slider follows the arm again

export function startJoints() {
  /** @type {ReturnType<typeof row>[]} */
  let rows = [];

  function build() {
    const sliders = sandbox.value?.sliders;
    rows = sliders
      ? sliders.map((slider) => row(slider.label, slider.joints[0], slider))
      : Object.keys(pose.value).map((name) => row(name, name));
    fill(find("joints"), ...rows.map((each) => each.element));
    for (const each of rows) each.show();
  }
  sandbox.onChange((found) => found?.sliders, build);
  pose.onChange(Object.keys, (names) => names.length && !sandbox.value && build());
  pose.on(() => {
    for (const each of rows) each.show();
  });
}

/**
 * @param {string} label
 * @param {string} joint
 * @param {Slider} [slider]
 */
function row(label, joint, slider) {
  const value = tag("span", { className: "value" });
  const input = slider ? rangeFor(slider) : null;
  let touchedAt = -Infinity;
  input?.addEventListener("input", () => {
    touchedAt = performance.now();
  });

  function show() {
    const position = pose.value[joint];
    const text = position?.toFixed(3).replace("-0.000", "0.000") ?? "unknown";
    if (text !== value.textContent) value.textContent = text;
    if (!input || performance.now() - touchedAt < LEFT_ALONE) return;
    if (Math.abs(input.valueAsNumber - position) > Number(input.step) / 2)
      input.valueAsNumber = position;
  }
  const name = tag("span", { title: label }, label);
  const element = tag("div", {}, name, input, value);
  return { element, show };
}

/** @param {Slider} slider */
function rangeFor({ label, joints, lower, upper }) {
  const step = upper - lower > 1 ? "0.05" : "0.002";
  const input = tag("input", { type: "range", min: `${lower}`, max: `${upper}`, step });
  input.ariaLabel = label;
  input.oninput = () => lead(Object.fromEntries(joints.map((name) => [name, input.valueAsNumber])));
  return input;
}
