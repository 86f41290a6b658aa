/** The pieces that the memory's lists share. */

import { colourOf, counted, tag } from "../core/dom.js";
import { Signal } from "../core/signals.js";

/** The id of the entry that is open. */
export const chosen = new Signal(/** @type {number | null} */ (null));

/** @param {Card} entry */
export function card(entry) {
  const element = tag(
    "button",
    { type: "button", className: `card ${entry.state}`, onclick: () => chosen.set(entry.id) },
    picture(entry.picture),
    tag("strong", { dir: "auto", title: entry.name }, entry.name),
    tag("span", { className: "hint" }, summary(entry)),
  );
  element.dataset.id = `${entry.id}`;
  element.style.setProperty("--colour", colourOf(entry.id));
  return element;
}

/** A sensor's entry has no picture. @param {string} src */
export function picture(src) {
  const className = "picture";
  return src
    ? tag("img", { loading: "lazy", src, alt: "", className })
    : tag("span", { className });
}

/**
 * What an empty list says.
 * @param {string} headline
 * @param {...import("../core/dom.js").Child} parts
 */
export function emptyState(headline, ...parts) {
  return tag("div", { className: "empty" }, tag("h3", {}, headline), ...parts);
}

/**
 * A list that keeps the element of each item that has not changed, and so its focus and picture.
 * @template T
 */
export class KeptList {
  /** @type {Map<string, HTMLElement>} */
  #kept = new Map();
  #build;

  /**
   * @param {string} className
   * @param {(item: T) => HTMLElement} build
   */
  constructor(className, build) {
    this.element = tag("div", { className });
    this.#build = build;
  }

  /** @param {T[]} items */
  show(items) {
    const before = this.#kept;
    this.#kept = new Map(
      items.map((item) => {
        const key = JSON.stringify(item);
        return [key, before.get(key) ?? this.#build(item)];
      }),
    );
    for (const [key, element] of before) if (!this.#kept.has(key)) element.remove();
    let next = this.element.firstElementChild;
    for (const element of this.#kept.values()) {
      if (element === next) next = next.nextElementSibling;
      else this.element.insertBefore(element, next);
    }
    return this.element;
  }
}

/** @param {Card} entry */
function summary({ state, steps, showings }) {
  if (state === "seen") return `seen ${showings}×`;
  const leadsTo = steps > 1 ? counted(steps, "step") : steps ? "pose" : "";
  return [state !== "taught" && state, leadsTo].filter(Boolean).join(" · ") || state;
}
