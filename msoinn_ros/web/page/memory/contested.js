/** Signs that look alike but lead to different places, side by side. */

import { button, tag } from "../core/dom.js";
import { card, emptyState, KeptList } from "./cards.js";
import { changeEntry } from "./changes.js";

const MOST = 100;
const WHY =
  "Views between two such signs recall nothing. Delete one, or teach another sign for it.";

const list = new KeptList("rows", row);
const whole = tag("div", {}, tag("p", { className: "hint" }, WHY), list.element);

/** @type {import("./panel.js").Tab} */
export const contested = {
  label: "Contested",
  count: (memory) => memory.contested.length,
  show(memory) {
    if (!memory.contested.length) {
      const words = "Two signs that look alike but lead to different places would be shown here.";
      return emptyState("Nothing is contested", tag("p", {}, words));
    }
    const pairs = memory.contested.slice(0, MOST).map(({ ids, distance }) => ({
      pair: memory.entries.filter((entry) => ids.includes(entry.id)),
      distance,
    }));
    list.show(pairs);
    return whole;
  },
};

/** @param {{pair: Card[], distance: number}} rivals */
function row({ pair, distance }) {
  const deletions = pair.map(({ id, name }, i) =>
    button(i ? "Delete →" : "← Delete", () => changeEntry("delete", id), {
      ariaLabel: `Delete ${name}`,
    }),
  );
  const between = tag(
    "div",
    {},
    tag("strong", {}, "Too alike"),
    `${distance.toFixed(2)} apart`,
    tag("div", { className: "actions" }, ...deletions),
  );
  return tag("article", { className: "pair" }, card(pair[0]), between, card(pair[1]));
}
