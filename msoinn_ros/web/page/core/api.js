/** Requests to the server. One that fails throws an error whose message is for people. */

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
export async function request(path, options) {
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("the server does not answer");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @param {string} path */
export async function get(path) {
  return (await request(path)).json();
}

/**
 * @param {string} path
 * @param {object} fields A file goes as it is.
 */
export async function post(path, fields = {}) {
  const body = fields instanceof Blob ? fields : JSON.stringify(fields);
  return (await request(path, { method: "POST", body })).json();
}

/** @param {string} path */
export function openSocket(path) {
  return new WebSocket(`ws://${location.host}/api/${path}`);
}

/** @param {unknown} error */
export function wordsOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {string} base64 */
export function decode(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/**
 * Return a function that runs `work`, or if that is under way, once more afterwards.
 * @param {() => Promise<unknown>} work
 */
export function oneAtATime(work) {
  let isBusy = false;
  let isDue = false;
  return async () => {
    isDue = true;
    while (isDue && !isBusy) {
      [isBusy, isDue] = [true, false];
      await work().finally(() => {
        isBusy = false;
      });
    }
  };
}
