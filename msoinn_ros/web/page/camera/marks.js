/** Draws on a frame where its sign was found, and what it is called. */

/** The picture is the same in light and dark, and so are these. */
const COLOURS = {
  plain: "#e8ebf0",
  good: "#3ddc84",
  busy: "#6ea2ff",
  warn: "#ffc043",
  bad: "#ff6b6b",
};
const LABEL = { height: 30, padding: 9, font: "600 19px system-ui, sans-serif", letters: 28 };

/**
 * A thing that was already there, and so does not count as shown, gets a dashed box.
 * @param {CanvasRenderingContext2D} pen
 * @param {Frame} frame
 */
export function drawFind(pen, { box, standing, verdict }) {
  const { width, height } = pen.canvas;
  const [x, y, across, down] = box.map((share, i) => share * (i % 2 ? height : width));
  pen.strokeStyle = pen.fillStyle = COLOURS[verdict.tone];
  pen.lineWidth = 4;
  pen.setLineDash(standing === "present" ? [10, 8] : []);
  pen.beginPath();
  pen.roundRect(x - 4, y - 4, across + 8, down + 8, 10);
  pen.stroke();
  if (!verdict.name) return;

  const letters = [...verdict.name];
  const words = letters.slice(0, LABEL.letters).join("") + (letters[LABEL.letters] ? "…" : "");
  pen.font = LABEL.font;
  const length = pen.measureText(words).width + 2 * LABEL.padding;
  const left = Math.max(0, Math.min(x - 6, width - length));
  const top = Math.max(0, y - LABEL.height - 10);
  pen.beginPath();
  pen.roundRect(left, top, length, LABEL.height, 7);
  pen.fill();
  pen.fillStyle = "#10141c";
  pen.textBaseline = "middle";
  pen.fillText(words, left + LABEL.padding, top + LABEL.height / 2 + 1);
}
