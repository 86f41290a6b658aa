/** One entry: its name, its views, its way and its steps. */

import { get, oneAtATime, wordsOf } from "../core/api.js";
import { button, callout, counted, fill, find, tag } from "../core/dom.js";
import { ghost, overview } from "../core/signals.js";
import { adoption } from "./adoption.js";
import { chosen, picture } from "./cards.js";
import { change, changeEntry } from "./changes.js";
import { StepsEditor } from "./steps.js";

/** @type {EntryView | null} */
let view = null;

export function startDetails() {
  const refresh = oneAtATime(async () => {
    const shown = view;
    if (!shown) return;
    if (!overview.value?.entries.some((entry) => entry.id === shown.id)) return chosen.set(null);
    // If it has gone meanwhile, the next overview closes it.
    const entry = await get(`entries/${shown.id}`).catch(() => null);
    if (entry && shown === view) shown.show(entry);
  });
  chosen.on((id) => {
    ghost.set([]);
    view = id === null ? null : new EntryView(id);
    fill(find("details"), view?.element).hidden = !view;
    view?.back.focus();
    refresh();
  });
  overview.on(refresh);
  find("details").addEventListener("finish", () => {
    view?.forgetSteps();
    refresh();
  });
}

/** Each part is redrawn only if it has changed, so that nothing that is being typed is lost. */
class EntryView {
  back = button("← Back", () => this.#leave(), { className: "quiet" });
  #name = tag("input", { type: "text", ariaLabel: "Name", dir: "auto", disabled: true });
  #parts = {
    refusal: tag("div"),
    facts: tag("div"),
    way: tag("div"),
    steps: tag("div"),
    adoption: tag("div"),
  };
  #shown = { name: "", facts: "", steps: "", others: "" };
  #ignore = button("Ignore", () => changeEntry("ignore", this.id), { className: "quiet" });
  /** @type {StepsEditor | null} */
  #editor = null;

  /** @param {number} id */
  constructor(id) {
    this.id = id;
    const remove = button("Delete", () => changeEntry("delete", id), { className: "quiet danger" });
    const naming = tag(
      "form",
      { className: "field naming" },
      this.#name,
      tag("button", {}, "Rename"),
    );
    naming.onsubmit = (event) => {
      event.preventDefault();
      this.#rename();
    };
    const heading = tag("div", { className: "actions top" }, this.back, this.#ignore, remove);
    this.element = tag("div", {}, heading, naming, ...Object.values(this.#parts));
  }

  /** @param {Details} entry */
  show(entry) {
    if (this.#name.value === this.#shown.name) this.#name.value = entry.name;
    this.#name.disabled = false;
    this.#shown.name = entry.name;
    this.#ignore.hidden = entry.state === "ignored";
    if (this.#isNew("facts", [entry.state, entry.pictures, entry.showings, entry.when])) {
      fill(this.#parts.facts, ...facts(entry));
    }
    if (
      this.#isNew(
        "others",
        overview.value?.entries.map((other) => [other.name, other.state]),
      )
    ) {
      fill(this.#parts.adoption, adoption(entry));
    }
    if (!this.#editor?.isDirty && this.#isNew("steps", [entry.steps, entry.interrupts])) {
      const hadFocus = this.#parts.steps.contains(document.activeElement);
      this.#editor = entry.joints.length ? new StepsEditor(entry) : null;
      fill(this.#parts.steps, this.#editor && tag("h3", {}, "Steps"), this.#editor?.element);
      if (hadFocus) this.#parts.steps.querySelector("button")?.focus();
      if (entry.steps.length) this.#play();
      else fill(this.#parts.way);
    }
  }

  forgetSteps() {
    this.#shown.steps = "";
  }

  /**
   * @param {"facts" | "steps" | "others"} part
   * @param {unknown} content
   */
  #isNew(part, content) {
    const before = this.#shown[part];
    this.#shown[part] = JSON.stringify(content);
    return before !== this.#shown[part];
  }

  #leave() {
    if (!this.#editor?.isDirty) return chosen.set(null);
    fill(this.#parts.refusal, callout("warn", "The steps are not saved", "Save or discard them."));
  }

  async #rename() {
    try {
      await change(`entries/${this.id}/rename`, { name: this.#name.value });
      fill(this.#parts.refusal);
    } catch (error) {
      fill(this.#parts.refusal, callout("bad", wordsOf(error)));
    }
  }

  async #play() {
    /** @type {Way} */
    const way = await get(`entries/${this.id}/way`).catch((error) => {
      return { poses: [], refusal: wordsOf(error), is_checked: false };
    });
    if (view !== this) return;
    ghost.set(way.poses);
    const checked = way.is_checked ? "The way is clear" : "The way is not checked for collisions";
    const words = way.refusal
      ? callout("warn", "The arm would not go", way.refusal)
      : callout(way.is_checked ? "good" : "plain", checked, "The ghost shows it. Nothing moves.");
    const hadFocus = this.#parts.way.contains(document.activeElement);
    const again = button("Play again", () => this.#play());
    words.append(again);
    fill(this.#parts.way, words);
    fill(this.#parts.refusal);
    if (hadFocus) again.focus();
  }
}

/** @param {Details} entry */
function facts({ id, state, views, showings, when, pictures }) {
  const words = [`id ${id}`, counted(views, "view"), counted(showings, "showing")].concat(
    when === "-" ? [] : `last on ${when}`,
  );
  return [
    tag(
      "p",
      { className: "hint" },
      tag("span", { className: "badge" }, state),
      ` ${words.join(" · ")}`,
    ),
    tag("div", { className: "views" }, ...pictures.map(picture)),
  ];
}
