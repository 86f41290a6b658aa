/** What keeps the whole page from working: a lost connection, or nodes that are not there. */

import { callout, fill, find } from "../core/dom.js";
import { connection, state, troublesAt } from "../core/signals.js";

const OUTAGES = {
  lost: [
    "The connection is lost",
    "Nothing here is live. Motion that this page turned on goes off. Trying again…",
  ],
  refused: ["The server has been restarted", "Open the new address that it printed."],
};

export function startAlarms() {
  connection.on(show);
  state.onChange(() => troublesAt("nodes"), show);
}

function show() {
  const status = connection.value;
  const outage = status === "lost" || status === "refused" ? OUTAGES[status] : null;
  const causes = outage ? [outage] : troublesAt("nodes").map((each) => [each.cause, each.remedy]);
  fill(find("alarms"), ...causes.map(([cause, remedy]) => callout("bad", cause, remedy)));
}
