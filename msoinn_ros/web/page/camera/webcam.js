/** Lends this browser's webcam to the robot of `msoinn try`. */

import { openSocket } from "../core/api.js";
import { tag } from "../core/dom.js";

const PERIOD = 1000 / 15;
const WIDTH = 640;

/** @type {Record<string, string>} */
const REFUSALS = {
  NotAllowedError: "The browser may not use the webcam.",
  NotFoundError: "No webcam was found.",
  NotReadableError: "Another program is using the webcam.",
};

/**
 * Send frames until `signal` aborts, and throw why if it ends otherwise.
 * @param {AbortSignal} signal
 * @param {() => void} onStart
 */
export async function lendWebcam(signal, onStart) {
  if (!navigator.mediaDevices) throw new Error("A browser lends its webcam only to localhost.");
  const wishes = { video: { width: WIDTH, height: (WIDTH * 3) / 4 } };
  const stream = await navigator.mediaDevices.getUserMedia(wishes).catch((error) => {
    throw new Error(REFUSALS[error.name] ?? "The webcam could not be opened.");
  });
  try {
    const video = tag("video", { srcObject: stream, muted: true, playsInline: true });
    await video.play();
    if (signal.aborted) return;
    onStart();
    await sendFrames(video, stream.getVideoTracks()[0], signal);
    if (!signal.aborted) throw new Error("The webcam has stopped, or another page has taken over.");
  } finally {
    for (const track of stream.getTracks()) track.stop();
  }
}

/**
 * A frame goes only when the last was taken, and only while the webcam gives new ones.
 * @param {HTMLVideoElement} video
 * @param {MediaStreamTrack} track
 * @param {AbortSignal} signal
 */
function sendFrames(video, track, signal) {
  const [socket, canvas] = [openSocket("sandbox/webcam"), tag("canvas")];
  let sentAt = 0;

  function sendOne() {
    if (socket.readyState !== WebSocket.OPEN) return;
    sentAt = performance.now();
    if (track.muted || !video.videoWidth) return sendNext();
    canvas.width = Math.min(WIDTH, video.videoWidth);
    canvas.height = (canvas.width * video.videoHeight) / video.videoWidth;
    canvas.getContext("2d")?.drawImage(video, 0, 0, canvas.width, canvas.height);
    canvas.toBlob((jpeg) => (jpeg ? socket.send(jpeg) : sendNext()), "image/jpeg", 0.9);
  }

  function sendNext() {
    setTimeout(sendOne, sentAt + PERIOD - performance.now());
  }

  socket.onopen = socket.onmessage = sendNext;
  signal.onabort = track.onended = () => socket.close();
  return new Promise((resolve) => {
    socket.onclose = resolve;
  });
}
