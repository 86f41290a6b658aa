/** The memory's panel: its tabs, or else the entry that is chosen. */

import { callout, fill, find, tag } from "../core/dom.js";
import { frame, overview, state, troublesAt } from "../core/signals.js";
import { chosen } from "./cards.js";
import { reload } from "./changes.js";
import { contested } from "./contested.js";
import { startDetails } from "./details.js";
import { gallery } from "./gallery.js";
import { history } from "./history.js";
import { inbox } from "./inbox.js";
import { startTransfer } from "./transfer.js";

/**
 * @typedef {object} Tab
 * @property {string} label
 * @property {(memory: Overview) => number} count
 * @property {(memory: Overview) => HTMLElement} show
 */

const TABS = [gallery, inbox, contested, history];

let current = gallery;

export function startMemory() {
  const buttons = TABS.map(tabButton);
  fill(find("tabs"), ...buttons).onkeydown = (event) => {
    const step = { ArrowLeft: TABS.length - 1, ArrowRight: 1 }[event.key];
    const next = step && buttons[(TABS.indexOf(current) + step) % TABS.length];
    if (next) next.click();
    if (next) next.focus();
  };
  startDetails();
  startTransfer();
  followChoice();
  state.onChange(
    (now) => now?.memory,
    (revision) => revision && reload(),
  );
  state.onChange(
    () => troublesAt("memory"),
    (found) => fill(find("memory-troubles"), ...found.map((each) => callout("bad", each.cause))),
  );
  overview.on(show);
  frame.onChange((now) => now?.verdict.entry, markInView);
  show();
}

/** @param {Tab} tab */
function tabButton(tab) {
  const count = tag("span", { className: "badge" });
  const element = tag("button", { type: "button", role: "tab" }, tab.label, count);
  element.onclick = () => {
    current = tab;
    show();
    find("shelf").scrollTop = 0;
  };
  return element;
}

function show() {
  const [memory, shelf] = [overview.value, find("shelf")];
  for (const [i, element] of [...find("tabs").querySelectorAll("button")].entries()) {
    element.ariaSelected = `${TABS[i] === current}`;
    element.tabIndex = TABS[i] === current ? 0 : -1;
    const count = memory ? TABS[i].count(memory) : 0;
    fill(element.children[0], count > 0 && count.toLocaleString("en"));
  }
  const hadFocus = shelf.contains(document.activeElement);
  const content = memory && current.show(memory);
  shelf.ariaLabel = current.label;
  if (content !== shelf.firstElementChild) fill(shelf, content);
  if (hadFocus && !shelf.contains(document.activeElement)) focusOn("button");
  markInView();
}

/** An entry takes the place of the lists, and gives the focus back to its card. */
function followChoice() {
  let last = chosen.value;
  chosen.on((id) => {
    find("tabs").hidden = find("shelf").hidden = id !== null;
    if (id === null) focusOn(`[data-id="${last}"]`);
    last = id;
  });
}

/** Focus something in the list or, if that has gone, the list's tab. @param {string} selector */
function focusOn(selector) {
  const wanted = find("shelf").querySelector(selector);
  const target = wanted ?? find("tabs").children[TABS.indexOf(current)];
  if (target instanceof HTMLElement) target.focus();
}

function markInView() {
  const shelf = find("shelf");
  shelf.querySelector(".in-view")?.classList.remove("in-view");
  shelf.querySelector(`[data-id="${frame.value?.verdict.entry}"]`)?.classList.add("in-view");
}
