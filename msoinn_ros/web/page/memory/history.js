/** The changes that can be undone, from the last one back. */

import { button, sentence, tag } from "../core/dom.js";
import { emptyState, KeptList } from "./cards.js";
import { undo } from "./changes.js";

const list = new KeptList("rows history", row);

/** @type {import("./panel.js").Tab} */
export const history = {
  label: "History",
  count: () => 0,
  show(memory) {
    if (!memory.history.length) {
      return emptyState("Nothing to undo", tag("p", {}, "Each lesson and edit is listed here."));
    }
    return list.show(memory.history.map((item, i) => ({ ...item, isLast: i === 0 })));
  },
};

/** @param {Overview["history"][0] & {isLast: boolean}} item */
function row({ number, when, words, isLast }) {
  return tag(
    "article",
    {},
    tag(
      "div",
      {},
      tag("p", { title: words }, sentence(words)),
      tag("span", { className: "hint" }, when),
    ),
    isLast && button("Undo", () => undo(number)),
  );
}
