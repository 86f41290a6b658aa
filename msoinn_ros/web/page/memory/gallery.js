/** The entries that mean something, and what to do first while there are none. */

import { button, tag } from "../core/dom.js";
import { send } from "../core/link.js";
import { overview, state } from "../core/signals.js";
import { card, emptyState, KeptList } from "./cards.js";

const SEARCHED_FROM = 12; // entries

const list = new KeptList("gallery", (/** @type {Card} */ entry) => card(entry));
const search = tag("input", {
  type: "search",
  placeholder: "Find by name",
  ariaLabel: "Find by name",
});
const nothingFound = tag("p", { className: "hint" }, "No name has that in it.");
const whole = tag("div", {}, search, list.element, nothingFound);
search.oninput = () => overview.value && gallery.show(overview.value);

/** @type {HTMLElement | undefined} */
let guide;

/** @param {Overview} memory */
const known = (memory) => memory.entries.filter((entry) => entry.state !== "seen");

/** @type {import("./panel.js").Tab} */
export const gallery = {
  label: "Signs",
  count: (memory) => known(memory).length,
  show(memory) {
    const entries = known(memory);
    guide ??= firstSteps();
    if (!entries.length) return guide;
    search.hidden = entries.length < SEARCHED_FROM;
    const wanted = search.hidden ? "" : search.value.trim().normalize().toLowerCase();
    const found = entries.filter((entry) => entry.name.toLowerCase().includes(wanted));
    list.show(found.map((entry) => ({ ...entry, showings: 0 })));
    nothingFound.hidden = found.length > 0;
    return whole;
  },
};

function firstSteps() {
  const posing = state.value?.is_sandbox
    ? "Drag it, or use the sliders."
    : "Guide or jog it there.";
  const steps = [
    ["Choose Teach.", "It is at the top, beside Recall."],
    ["Put the arm in a pose.", posing],
    ["Show a sign for a second.", "The ring fills, and the sign appears here."],
    ["Choose Recall, and turn motion on.", "Show the sign again, and the arm goes back."],
  ];
  return emptyState(
    "Teach your first sign",
    tag("ol", {}, ...steps.map(([step, how]) => tag("li", {}, tag("strong", {}, step), how))),
    button("Start teaching", () => send("mode", { mode: "teach" }), { className: "primary" }),
  );
}
