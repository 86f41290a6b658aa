/** What the parts of the page share. */

/**
 * A value that tells its listeners when it is set.
 * @template T
 */
export class Signal {
  /** @type {((value: T) => void)[]} */
  #listeners = [];

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    this.value = value;
    for (const listener of this.#listeners) listener(value);
  }

  /** @param {(value: T) => void} listener */
  on(listener) {
    this.#listeners.push(listener);
  }

  /**
   * Listen only for changes of one part of the value.
   * @template P
   * @param {(value: T) => P} pick
   * @param {(part: P) => void} listener
   */
  onChange(pick, listener) {
    let last = JSON.stringify(pick(this.value));
    this.on((value) => {
      const [before, part] = [last, pick(value)];
      last = JSON.stringify(part);
      if (last !== before) listener(part);
    });
  }
}

export const connection = new Signal(/** @type {Connection} */ ("connecting"));

/** Null unless the connection is live. */
export const state = new Signal(/** @type {State | null} */ (null));

/** The latest that was drawn; null once that is stale. */
export const frame = new Signal(/** @type {Frame | null} */ (null));

/** The arm as it is measured; empty while that is not known. */
export const pose = new Signal(/** @type {Pose} */ ({}));

export const notice = new Signal(/** @type {Notice | null} */ (null));

export const overview = new Signal(/** @type {Overview | null} */ (null));

/** The poses through which a ghost of the arm goes. */
export const ghost = new Signal(/** @type {Pose[]} */ ([]));

/** The on-screen arm and camera, where there are any. */
export const sandbox = new Signal(/** @type {Sandbox | null} */ (null));

/** The camera whose frames are shown. */
export const camera = new Signal("");

/**
 * @param {Trouble["place"]} place
 * @returns {Trouble[]}
 */
export function troublesAt(place) {
  return state.value?.troubles.filter((trouble) => trouble.place === place) ?? [];
}
