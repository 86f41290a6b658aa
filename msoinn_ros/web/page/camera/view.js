/** The camera's picture, and what was made of it. A stale picture is covered. */

import { decode } from "../core/api.js";
import { blankPen, button, callout, fill, find, press, sentence, tag } from "../core/dom.js";
import { ageOf, incoming, STALE, send } from "../core/link.js";
import { camera, connection, frame, state, troublesAt } from "../core/signals.js";
import { drawFind } from "./marks.js";

/** Seconds by which a stamp may be off before the picture stops counting as live. */
const MOST_LAG = 1;

export function startCamera() {
  let expiry = 0;
  incoming.on(async (next) => {
    try {
      if (!next || !(await draw(next))) return;
      frame.set(next);
      clearTimeout(expiry);
      expiry = setTimeout(() => frame.set(null), STALE - ageOf(next));
    } finally {
      send("drawn");
    }
  });
  connection.on(() => frame.set(null));
  frame.onChange((now) => now && (Math.abs(now.lag) > MOST_LAG ? Math.round(now.lag) : 0), showAge);
  frame.onChange((now) => now && { ...now.verdict, progress: 0 }, showVerdict);
  frame.onChange((now) => Math.round(100 * (now?.verdict.progress ?? 0)), showProgress);
  state.onChange((now) => now && [now.cameras, troublesAt("camera")], showCover);
  state.onChange((now) => now?.cameras ?? [], offerCameras);
  showAge(null);
  showVerdict(null);
}

/** Tell whether the frame was still fresh enough to be drawn. @param {Frame} next */
async function draw(next) {
  const bitmap = await createImageBitmap(new Blob([decode(next.jpeg)]));
  const canvas = find("picture", HTMLCanvasElement);
  const isFresh = connection.value === "live" && ageOf(next) < STALE;
  if (isFresh) {
    // Small frames are enlarged, so that the marks on them stay sharp.
    const zoom = Math.max(1, Math.floor(640 / Math.max(bitmap.width, bitmap.height)));
    const pen = blankPen(canvas, zoom * bitmap.width, zoom * bitmap.height);
    pen.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
    if (next.box.length) drawFind(pen, next);
  }
  bitmap.close();
  return isFresh;
}

/** @param {number | null} lag In seconds; 0 if it is negligible, and null without a picture. */
function showAge(lag) {
  const badge = find("freshness");
  const off = `Stamped ${Math.abs(lag ?? 0)} s ${(lag ?? 0) > 0 ? "ago" : "ahead"}`;
  badge.textContent = lag === null ? "Not live" : lag ? off : "Live";
  badge.className = `badge ${lag === null ? "bad" : lag ? "warn" : "good"}`;
  find("screen").classList.toggle("stale", lag === null);
  showCover();
}

function showCover() {
  const troubles = troublesAt("camera").map((each) => callout("bad", each.cause, each.remedy));
  const cause = !state.value
    ? "Not connected"
    : state.value.cameras.length
      ? "No picture is coming"
      : "No camera node is running";
  const isClear = frame.value || troubles.length;
  fill(find("veil"), ...troubles, !isClear && callout("plain", cause));
}

/** @param {Verdict | null} verdict */
function showVerdict(verdict) {
  find("verdict").className = verdict?.tone ?? "plain";
  // The server begins its own headlines with a capital, and leaves names as they are.
  const headline = verdict?.name ? verdict.headline : sentence(verdict?.headline ?? "No picture");
  fill(
    find("verdict-words"),
    tag("strong", {}, headline),
    tag("span", {}, verdict?.remedy ?? "This page cannot tell what the robot sees."),
  );
}

/** @param {number} percent */
function showProgress(percent) {
  const ring = find("ring", SVGSVGElement);
  ring.ariaValueNow = `${percent}`;
  ring.style.setProperty("--percent", `${percent}`);
}

/** @param {string[]} names */
function offerCameras(names) {
  const group = find("cameras");
  /** @param {string} name */
  function choose(name) {
    if (name !== camera.value) frame.set(null);
    camera.set(name);
    press(group, name);
  }
  fill(group, ...names.map((name) => button(name, () => choose(name), { value: name })));
  group.hidden = names.length < 2;
  if (names.length) choose(names.includes(camera.value) ? camera.value : names[0]);
}
