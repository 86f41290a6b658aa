/** Asks for changes of the memory, and keeps the page's copy of it up to date. */

import { get, oneAtATime, post } from "../core/api.js";
import { button } from "../core/dom.js";
import { overview } from "../core/signals.js";
import { complain, toast } from "../core/toasts.js";

/** If it fails, the state says why. */
export const reload = oneAtATime(() =>
  get("overview").then(
    (now) => overview.set(now),
    () => {},
  ),
);

/**
 * Throw if it is refused. Otherwise say what was done, with a way to take it back.
 * @param {string} path
 * @param {object} [fields]
 */
export async function change(path, fields) {
  /** @type {{words: string, change: number | null}} */
  const done = await post(path, fields);
  const message = toast("plain", done.words);
  const number = done.change;
  if (number !== null) {
    message.querySelector("button")?.remove();
    message.append(button("Undo", () => undo(number).then(() => message.remove())));
  }
  await reload();
}

/**
 * @param {"delete" | "ignore" | "adopt"} verb
 * @param {number} id
 * @param {object} [fields]
 */
export function changeEntry(verb, id, fields) {
  return change(`entries/${id}/${verb}`, fields).catch(complain);
}

/** It is refused if another change has come since. @param {number} number */
export function undo(number) {
  return change(`history/${number}/undo`).catch(complain);
}
