/** Short messages in a corner. */

import { wordsOf } from "./api.js";
import { callout, find } from "./dom.js";
import { notice } from "./signals.js";

const MOST = 3;
const LASTS = { plain: 6000, good: 4000, busy: 4000, warn: 12000, bad: 12000 };

export function startToasts() {
  notice.on((told) => {
    if (told?.place === "page") toast(told.tone, told.words, told.remedy);
  });
}

/**
 * Return the message's element. The same words are not shown twice.
 * @param {Tone} tone
 * @param {string} words
 */
export function toast(tone, words, remedy = "") {
  const corner = find("toasts");
  const same = [...corner.querySelectorAll("p")].find((each) => each.dataset.words === words);
  if (same) return same;
  const message = callout(tone, words, remedy);
  message.dataset.words = words;
  corner.append(message);
  if (corner.childElementCount > MOST) corner.firstElementChild?.remove();
  setTimeout(() => message.remove(), LASTS[tone]);
  return message;
}

/** @param {unknown} error */
export function complain(error) {
  toast("bad", wordsOf(error));
}
