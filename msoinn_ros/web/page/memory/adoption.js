/** Makes an entry part of any taught sign, where the inbox offers only the likeliest. */

import { button, tag } from "../core/dom.js";
import { overview } from "../core/signals.js";
import { changeEntry } from "./changes.js";

/** Return nothing if no other entry could adopt it. @param {Details} entry */
export function adoption({ id, modality }) {
  const options = (overview.value?.entries ?? [])
    .filter((other) => other.id !== id && other.modality === modality)
    .filter((other) => other.state === "taught" || other.state === "observed")
    .map((other) => new Option(other.name, `${other.id}`));
  if (!options.length) return null;
  const choice = tag(
    "select",
    { ariaLabel: "Adopt into" },
    new Option("Choose one…", ""),
    ...options,
  );
  const adopt = button("Adopt", () => changeEntry("adopt", id, { into: Number(choice.value) }));
  adopt.disabled = true;
  choice.onchange = () => {
    adopt.disabled = !choice.value;
  };
  const row = tag("div", { className: "field" }, choice, adopt);
  return tag("div", {}, tag("h3", {}, "Another view of a taught sign?"), row);
}
