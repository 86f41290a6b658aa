/** Edits an entry's steps. The ghost stands in the one that is open, and nothing moves. */

import { wordsOf } from "../core/api.js";
import { button, callout, fill, tag } from "../core/dom.js";
import { ghost, pose } from "../core/signals.js";
import { change } from "./changes.js";

export class StepsEditor {
  element = tag("form", { className: "steps", noValidate: true });
  isDirty = false;
  #entry;
  #steps;
  #interrupts;
  #open = -1;
  #footer = tag("div", { className: "actions footer" });

  /** @param {Details} entry */
  constructor(entry) {
    this.#entry = entry;
    this.#steps = structuredClone(entry.steps);
    this.#interrupts = entry.interrupts;
    this.element.onsubmit = (event) => {
      event.preventDefault();
      this.#save();
    };
    this.#render();
  }

  #render() {
    const toggle = button("Showing it ends another routine", () => this.#toggle(toggle), {
      className: "switch",
      role: "switch",
      ariaChecked: `${this.#interrupts}`,
    });
    const add = () => this.#rearrange(this.#steps.length, 0, [{ joints: this.#measured() }]);
    fill(
      this.element,
      tag("ol", {}, ...this.#steps.map((step, i) => this.#row(step, i))),
      button("Add the arm's pose as a step", add, { className: "add" }),
      this.#steps.length > 0 && toggle,
      this.#footer,
    );
  }

  /**
   * @param {Step} step
   * @param {number} i
   */
  #row(step, i) {
    const isOpen = i === this.#open;
    const values = this.#entry.joints.map((name) => step.joints[name].toFixed(2)).join("  ");
    const summary = tag(
      "button",
      { type: "button", ariaExpanded: `${isOpen}`, onclick: () => this.#show(isOpen ? -1 : i, i) },
      tag("strong", {}, `Step ${i + 1}`),
      tag("span", { className: "hint" }, values),
      step.dwell ? tag("span", { className: "badge" }, `${step.dwell} s`) : null,
    );
    return tag("li", {}, summary, isOpen && this.#fields(step), isOpen && this.#actions(step, i));
  }

  /** @param {Step} step */
  #fields(step) {
    const joints = this.#entry.joints.map((name) => {
      const unit = this.#entry.prismatic.includes(name) ? "m" : "rad";
      return numberField(name, unit, step.joints[name], (value) => {
        step.joints[name] = value;
        this.#touch();
        ghost.set([step.joints]);
      });
    });
    const dwell = numberField("dwell", "s", step.dwell ?? 0, (value) => {
      step.dwell = value;
      this.#touch();
    });
    return tag("div", { className: "fields" }, ...joints, dwell);
  }

  /**
   * @param {Step} step
   * @param {number} i
   */
  #actions(step, i) {
    const [before, after] = [this.#steps[i - 1], this.#steps[i + 1]];
    return tag(
      "div",
      { className: "actions" },
      button("Use the arm's pose", () =>
        this.#rearrange(i, 1, [{ ...step, joints: this.#measured() }]),
      ),
      button("Earlier", () => this.#rearrange(i - 1, 2, [step, before]), { disabled: !before }),
      button("Later", () => this.#rearrange(i, 2, [after, step], i + 1), { disabled: !after }),
      button("Remove", () => this.#rearrange(i, 1, [], -1), { disabled: !before && !after }),
    );
  }

  /** While the arm is not heard, the fields stay empty, and so cannot be saved. */
  #measured() {
    return Object.fromEntries(this.#entry.joints.map((name) => [name, pose.value[name] ?? NaN]));
  }

  /**
   * Put `steps` in the place of `count` from `start` on, and open one.
   * @param {number} start
   * @param {number} count
   * @param {Step[]} steps
   */
  #rearrange(start, count, steps, open = start) {
    this.#steps.splice(start, count, ...steps);
    this.#touch();
    this.#show(open, open < 0 ? Math.max(start - 1, 0) : open);
  }

  /**
   * @param {number} open
   * @param {number} focus
   */
  #show(open, focus) {
    this.#open = open;
    this.#render();
    ghost.set(open < 0 ? [] : [this.#steps[open].joints]);
    this.element.querySelectorAll("li")[focus]?.querySelector("button")?.focus();
  }

  /** @param {HTMLElement} toggle */
  #toggle(toggle) {
    this.#interrupts = !this.#interrupts;
    toggle.ariaChecked = `${this.#interrupts}`;
    this.#touch();
  }

  /** @param {string} refusal */
  #touch(refusal = "") {
    this.isDirty = true;
    fill(
      this.#footer,
      refusal && callout("bad", refusal, "Nothing has changed."),
      tag("button", { className: "primary" }, "Save steps"),
      button("Discard", () => this.#finish()),
    );
  }

  async #save() {
    const fields = { steps: this.#steps, interrupts: this.#interrupts };
    try {
      await change(`entries/${this.#entry.id}/edit`, fields);
      this.#finish();
    } catch (error) {
      this.#touch(wordsOf(error));
    }
  }

  /** Whoever shows it then shows the entry as it is saved. */
  #finish() {
    this.isDirty = false;
    this.element.dispatchEvent(new Event("finish", { bubbles: true }));
  }
}

/**
 * A field that is empty gives NaN, which the server then names.
 * @param {string} name
 * @param {string} unit
 * @param {number} value
 * @param {(value: number) => void} onInput
 */
function numberField(name, unit, value, onInput) {
  const input = tag("input", { type: "number", step: unit === "m" ? "0.001" : "0.01" });
  input.value = Number.isFinite(value) ? `${Number(value.toFixed(4))}` : "";
  input.oninput = () => onInput(input.valueAsNumber);
  return tag("label", {}, tag("span", { title: name }, `${name}, ${unit}`), input);
}
