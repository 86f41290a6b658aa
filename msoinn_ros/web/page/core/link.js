/** The live connection. Each state is answered, and those answers are what keeps motion on. */

import { openSocket } from "./api.js";
import { camera, connection, notice, pose, Signal, state } from "./signals.js";

/** Milliseconds after which what was heard no longer counts as live. */
export const STALE = 1000;
const GIVE_UP = 4000;
const RETRY = 500;

/** Each frame as it comes. The next comes once "drawn" is sent. */
export const incoming = new Signal(/** @type {Frame | null} */ (null));

/** Set once the server has carried out a stop, or has said why it could not. */
export const stopAnswered = new Signal(null);

/** @type {WebSocket | null} */
let socket = null;
let heardAt = 0;
let retryAt = 0;
let poseExpiry = 0;
/** The least by which this clock has been ahead of the server's. */
let offset = Infinity;

export function connect() {
  document.addEventListener("visibilitychange", supervise);
  setInterval(supervise, 100);
  supervise();
}

/**
 * Tell whether the message went out.
 * @param {string} type
 * @param {object} fields
 */
export function send(type, fields = {}) {
  if (socket?.readyState !== WebSocket.OPEN) return false;
  socket.send(JSON.stringify({ type, ...fields }));
  return true;
}

/** Milliseconds since the server sent a message, wherever it was held up. @param {{at: number}} message */
export function ageOf(message) {
  return performance.now() - offset - 1000 * message.at;
}

/** A hidden page disconnects: nobody could press its stop button. */
function supervise() {
  const silence = performance.now() - heardAt;
  if (document.hidden) {
    drop("connecting");
  } else if (!socket) {
    if (performance.now() >= retryAt) open();
  } else if (silence > GIVE_UP) {
    drop("lost");
  } else if (silence > STALE && connection.value === "live") {
    show("lost");
  }
}

function open() {
  [socket, heardAt, offset] = [openSocket("live"), performance.now(), Infinity];
  socket.onmessage = (event) => hear(JSON.parse(event.data));
  socket.onclose = async () => {
    drop(connection.value === "refused" ? "refused" : "lost");
    const answer = await fetch("/icon.svg", { method: "HEAD" }).catch(() => null);
    if (connection.value !== "live") show(answer?.status === 401 ? "refused" : "lost");
  };
}

/** @param {Connection} why */
function drop(why) {
  if (!socket) return;
  socket.onmessage = socket.onclose = null;
  socket.close();
  [socket, retryAt] = [null, performance.now() + RETRY];
  show(why);
}

/** @param {Connection} status */
function show(status) {
  if (status === connection.value) return;
  connection.set(status);
  if (status !== "live") state.set(null);
}

/** @param {any} message */
function hear(message) {
  if (message.at) offset = Math.min(offset, performance.now() - 1000 * message.at);
  if (message.type === "frame") incoming.set(message);
  else if (message.type === "pose") hearPose(message);
  else if (message.type === "notice") notice.set(message);
  else if (message.type === "stop_answered") stopAnswered.set(null);
  else if (ageOf(message) < STALE) {
    heardAt = performance.now();
    show("live");
    state.set(message);
    send("alive", { camera: camera.value });
  }
}

/** @param {{at: number, joints: Pose}} message */
function hearPose(message) {
  pose.set(message.joints);
  clearTimeout(poseExpiry);
  poseExpiry = setTimeout(() => pose.set({}), STALE - ageOf(message));
}
