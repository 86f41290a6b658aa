/** Vectors of three numbers, and rigid transforms. */

/** @type {(a: Vector, b: Vector) => Vector} */
export const minus = (a, b) => a.map((value, i) => value - b[i]);

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = ([x, y, z], [u, v, w]) => [y * w - z * v, z * u - x * w, x * v - y * u];

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(m: Matrix) => Vector} */
export const originOf = (m) => [m[3], m[7], m[11]];

/** @type {(m: Matrix, direction: Vector) => Vector} */
export const rotate = (m, [x, y, z]) =>
  [0, 4, 8].map((row) => m[row] * x + m[row + 1] * y + m[row + 2] * z);

/** @type {(m: Matrix, point: Vector) => Vector} */
export const apply = (m, point) => rotate(m, point).map((value, i) => value + m[4 * i + 3]);

/** @type {(m: Matrix, point: Vector) => Vector} */
export function applyInverse(m, point) {
  const way = minus(point, originOf(m));
  return [0, 1, 2].map((column) => dot([m[column], m[column + 4], m[column + 8]], way));
}

/** The transform that applies `b` and then `a`. @type {(a: Matrix, b: Matrix) => Matrix} */
export const times = (a, b) =>
  a.map((value, i) => {
    const [row, column] = [i - (i % 4), i % 4];
    const turned = a[row] * b[column] + a[row + 1] * b[column + 4] + a[row + 2] * b[column + 8];
    return column === 3 ? turned + value : turned;
  });

/** @type {(way: Vector) => Matrix} */
export const shift = ([x, y, z]) => [1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z];

/** The rotation about a unit axis. @type {(axis: Vector, angle: number) => Matrix} */
export function turn([x, y, z], angle) {
  const [c, s] = [Math.cos(angle), Math.sin(angle)];
  const t = 1 - c;
  return [
    [t * x * x + c, t * x * y - s * z, t * x * z + s * y, 0],
    [t * x * y + s * z, t * y * y + c, t * y * z - s * x, 0],
    [t * x * z - s * y, t * y * z + s * x, t * z * z + c, 0],
  ].flat();
}
