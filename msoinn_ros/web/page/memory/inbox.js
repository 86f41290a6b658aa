/** What was shown but never taught, each beside the taught sign that it is most like. */

import { button, tag } from "../core/dom.js";
import { card, emptyState, KeptList } from "./cards.js";
import { changeEntry } from "./changes.js";

const EMPTY = "A sign that is shown and recalls nothing waits here, to be adopted or ignored.";

const list = new KeptList("rows", row);

/** @param {Overview} memory */
const seen = (memory) => memory.entries.filter((entry) => entry.state === "seen");

/** @type {import("./panel.js").Tab} */
export const inbox = {
  label: "Inbox",
  count: (memory) => seen(memory).length,
  show(memory) {
    const byId = new Map(memory.entries.map((entry) => [entry.id, entry]));
    const rows = seen(memory).map((entry) => ({ entry, like: byId.get(entry.match?.id ?? -1) }));
    if (!rows.length) return emptyState("The inbox is empty", tag("p", {}, EMPTY));
    return list.show(rows.reverse());
  },
};

/** @param {{entry: Card, like?: Card}} found */
function row({ entry, like }) {
  const isNear = entry.match?.is_near;
  const distance = `${entry.match?.distance.toFixed(2)} apart`;
  const likeness = like
    ? `${isNear ? "Looks like" : "Nearest, but unlike"}`
    : "Nothing is taught yet";
  const actions = tag(
    "div",
    { className: "actions" },
    like &&
      button("Adopt", () => changeEntry("adopt", entry.id, { into: like.id }), {
        className: isNear ? "primary" : "",
        ariaLabel: `Adopt ${entry.name} into ${like.name}`,
        title: `From now on it recalls what ${like.name} does`,
      }),
    button("Ignore", () => changeEntry("ignore", entry.id), {
      ariaLabel: `Ignore ${entry.name}`,
      title: "From now on it recalls nothing",
    }),
  );
  const between = tag("div", {}, tag("strong", {}, likeness), like && distance, actions);
  return tag("article", { className: "pair" }, card(entry), between, like && card(like));
}
