/** What the camera of `msoinn try` films: this browser's webcam, or cards. */

import { get, post, wordsOf } from "../core/api.js";
import { fill, find, press, tag } from "../core/dom.js";
import { sandbox, state } from "../core/signals.js";
import { complain } from "../core/toasts.js";
import { lendWebcam } from "./webcam.js";

const HINT = "Press a card to show it, and again to take it away.";

/** @type {AbortController | null} */
let lending = null;

export function startSources() {
  for (const each of find("sources").querySelectorAll("button")) {
    each.onclick = () => {
      sessionStorage.source = each.value;
      return each.value === "webcam" ? useWebcam() : useCards();
    };
  }
  state.onChange(
    (now) => now?.is_sandbox,
    (isThere) => isThere && get("sandbox").then((found) => sandbox.set(found), complain),
  );
  sandbox.on((found) => {
    if (!found || lending) return;
    find("sources").hidden = !found.takes_webcam;
    offerCards(found);
    useCards();
    if (found.takes_webcam && sessionStorage.source !== "cards") useWebcam();
  });
}

/** @param {string} why What became of the webcam. */
function useCards(why = "") {
  lending?.abort();
  lending = null;
  press(find("sources"), "cards");
  find("tray").hidden = !sandbox.value?.cards.length;
  find("tray-hint").textContent = `${why} ${HINT}`;
}

async function useWebcam() {
  if (lending) return;
  lending = new AbortController();
  const { signal } = lending;
  try {
    await lendWebcam(signal, () => {
      press(find("sources"), "webcam");
      press(find("cards"), null);
      find("tray").hidden = true;
    });
  } catch (error) {
    if (!signal.aborted) useCards(wordsOf(error));
  }
}

/** @param {Sandbox} found */
function offerCards({ cards, shown }) {
  const tray = find("cards");
  const buttons = cards.map((name, number) => {
    const picture = tag("img", { loading: "lazy", src: `/api/sandbox/cards/${number}`, alt: name });
    const card = tag("button", { type: "button", title: name, value: `${number}` }, picture);
    card.onclick = () => {
      const next = card.ariaPressed === "true" ? null : number;
      post("sandbox/card", { card: next }).then(() => press(tray, `${next}`), complain);
    };
    return card;
  });
  press(fill(tray, ...buttons), `${shown}`);
}
