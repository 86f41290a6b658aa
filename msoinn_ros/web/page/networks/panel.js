/** A panel for each M-SOINN network: the camera's, the arm's, and any other modality's. */

import { counted, fill, find, tag } from "../core/dom.js";
import { camera, frame, overview, pose } from "../core/signals.js";
import { NetworkDrawing } from "./drawing.js";

const ARM = "arm";
const LEGENDS = {
  views: {
    empty: "Show a sign, and its first node appears.",
    full: "Nodes are views. Edges tie those of one sign into a cluster.",
  },
  poses: {
    empty: "Move the arm and let it rest, and a map of its way appears.",
    full: "Large nodes are poses, small ones ways. The ring is the arm.",
  },
};

/** @type {Map<string, ReturnType<typeof panel>>} */
const panels = new Map();

export function startNetworks() {
  overview.on(show);
  camera.onChange((name) => name, show);
  frame.onChange(
    (now) => now?.verdict.entry,
    (entry) => {
      for (const { drawing } of panels.values()) {
        drawing.lit = entry;
        drawing.redraw();
      }
    },
  );
  pose.onChange((joints) => joints, showArm);
  show();
}

function show() {
  const networks = overview.value?.networks ?? [];
  const others = networks.map((network) => network.modality);
  const names = [
    ...new Set([camera.value || others.find((n) => n !== ARM) || "camera", ARM, ...others]),
  ];
  if (`${names}` !== `${[...panels.keys()]}`) {
    panels.clear();
    for (const name of names) panels.set(name, panel(name));
    fill(find("networks"), ...[...panels.values()].map((each) => each.element));
  }
  for (const [name, each] of panels) each.show(networks.find((n) => n.modality === name) ?? null);
  showArm();
}

function showArm() {
  const drawing = panels.get(ARM)?.drawing;
  const joints = Object.entries(drawing?.network?.projection ?? {});
  if (!drawing || !joints.length) return;
  const isKnown = joints.every(([name]) => name in pose.value);
  drawing.input = !isKnown
    ? null
    : [0, 1].map((axis) =>
        joints.reduce((sum, [name, [mean, ...weights]]) => {
          return sum + (pose.value[name] - mean) * weights[axis];
        }, 0),
      );
  drawing.redraw();
}

/** @param {string} modality */
function panel(modality) {
  const title = `${modality[0].toUpperCase()}${modality.slice(1)} network`;
  const canvas = tag("canvas", { role: "img", ariaLabel: `The nodes and edges of ${modality}` });
  const [size, legend] = [tag("span", { className: "hint" }), tag("p", { className: "hint" })];
  const drawing = new NetworkDrawing(canvas);
  const element = tag(
    "section",
    { className: "panel", ariaLabel: title },
    tag("div", { className: "heading" }, tag("h2", {}, title), size),
    tag("div", { className: "stage" }, canvas),
    legend,
  );

  /** @param {Network | null} network */
  function show(network) {
    drawing.show(network);
    size.textContent = network ? sizeOf(network) : "No nodes yet";
    legend.textContent = LEGENDS[modality === ARM ? "poses" : "views"][network ? "full" : "empty"];
  }
  return { element, drawing, show };
}

/** @param {Network} network */
function sizeOf({ node_count, edge_count, cluster_count, nodes, clusters }) {
  const all = [
    counted(node_count, "node"),
    counted(edge_count, "edge"),
    counted(cluster_count, "cluster"),
  ];
  return [...all, ...(nodes.length < node_count ? [`last ${clusters.length} drawn`] : [])].join(
    " · ",
  );
}
