/** Builds elements. Text only ever goes in as text, so no name can become markup. */

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} name
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {...Child} children
 */
export function tag(name, properties = {}, ...children) {
  const element = document.createElement(name);
  Object.assign(element, properties);
  return fill(element, ...children);
}

/**
 * Replace an element's children, leaving out those that are absent.
 * @template {Element} E
 * @param {E} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
  return element;
}

/**
 * @template {Element} [E=HTMLElement]
 * @param {string} id
 * @param {new () => E} [kind]
 * @returns {E}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`the page lacks #${id}`);
  return /** @type {E} */ (/** @type {Element} */ (element));
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Partial<HTMLButtonElement>} properties
 */
export function button(label, onclick, properties = {}) {
  return tag("button", { type: "button", onclick, ...properties }, label);
}

/**
 * Mark the one button of a group that has this value.
 * @param {Element} group
 * @param {string | null | undefined} value
 */
export function press(group, value) {
  for (const each of group.querySelectorAll("button")) each.ariaPressed = `${each.value === value}`;
}

/**
 * A cause with its remedy.
 * @param {Tone} tone
 * @param {string} cause
 * @param {string} remedy
 */
export function callout(tone, cause, remedy = "") {
  const parts = [tag("strong", {}, sentence(cause)), remedy && tag("span", {}, remedy)];
  return tag("p", { className: `callout ${tone}` }, ...parts);
}

/**
 * Return a pen for a blank canvas, whose pixels are made anew only if their number has changed.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width In the pen's units.
 * @param {number} height
 * @param {number} scale Pixels to a unit.
 */
export function blankPen(canvas, width, height, scale = 1) {
  const [across, down] = [Math.round(width * scale), Math.round(height * scale)];
  if (canvas.width !== across || canvas.height !== down)
    [canvas.width, canvas.height] = [across, down];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(scale, scale);
  return pen;
}

/** Begin with a capital, unless the first word is a name from the code. @param {string} words */
export function sentence(words) {
  return words.replace(/^[a-z](?=[a-z]*[ :;,])/, (letter) => letter.toUpperCase());
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** An entry has this colour everywhere. Successive ids get distant hues. @param {number} id */
export function colourOf(id) {
  return `hsl(${(215 + id * 137.5) % 360} 68% 52%)`;
}
