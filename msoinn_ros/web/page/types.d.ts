// What the server sends. Lengths are in metres, angles in radians and times in seconds.

type Pose = Record<string, number>;
type Tone = "plain" | "good" | "busy" | "warn" | "bad";
type Connection = "connecting" | "live" | "lost" | "refused";
type Vector = number[];
/** The three rows of a rigid transform, end to end. */
type Matrix = number[];

interface Trouble {
  place: "nodes" | "camera" | "arm" | "memory";
  cause: string;
  remedy: string;
}

interface State {
  is_sandbox: boolean;
  mode: "recall" | "teach" | "record" | "observe" | null;
  motion: "off" | "on" | "moving" | "stopping" | null;
  commander: string;
  cameras: string[];
  troubles: Trouble[];
  /** These change whenever the memory or the scene has. */
  memory: string;
  scene: string;
}

interface Verdict {
  tone: Tone;
  headline: string;
  remedy: string;
  reason?: string;
  name?: string;
  entry?: number | null;
  progress?: number;
}

interface Frame {
  /** When the server had it, by its own steady clock. */
  at: number;
  stamp: number;
  lag: number;
  jpeg: string;
  /** x, y, width and height, as shares of the picture's. Empty if no sign is found. */
  box: number[];
  standing: "arrived" | "with_view" | "present" | "held" | null;
  verdict: Verdict;
}

interface Notice {
  place: "arm" | "page";
  tone: Tone;
  words: string;
  remedy: string;
}

interface Card {
  id: number;
  name: string;
  state: "taught" | "observed" | "seen" | "ignored";
  modality: string;
  showings: number;
  steps: number;
  picture: string;
  match: { id: number; distance: number; is_near: boolean } | null;
}

interface Step {
  joints: Pose;
  dwell?: number;
}

interface Details extends Omit<Card, "steps" | "picture" | "match"> {
  steps: Step[];
  interrupts: boolean;
  views: number;
  pictures: string[];
  when: string;
  joints: string[];
  prismatic: string[];
}

interface Network {
  modality: string;
  nodes: [id: number, cluster: number, signals: number, x: number, y: number][];
  edges: [number, number][];
  clusters: { id: number; entry: number; title: string; at: Vector }[];
  /** For the arm: each joint's mean, and its weights in x and y. */
  projection: Record<string, Vector> | null;
  node_count: number;
  edge_count: number;
  cluster_count: number;
}

interface Overview {
  entries: Card[];
  contested: { ids: [number, number]; distance: number }[];
  history: { number: number; when: string; words: string }[];
  networks: Network[];
}

interface Part {
  colour: Vector;
  /** Base64 of float32: nine for each triangle. */
  corners: string;
}

interface Solid {
  colour: Vector;
  corners: Float32Array;
}

interface Link {
  parent: number;
  origin: Matrix;
  joint: { name: string; gain: number; offset: number; slides: boolean; axis: Vector } | null;
  parts: Part[];
}

interface Scene {
  links: Link[];
  obstacles: Part[];
  floor: number;
  note: string;
}

interface Way {
  poses: Pose[];
  refusal: string;
  is_checked: boolean;
}

interface Slider {
  label: string;
  joints: string[];
  lower: number;
  upper: number;
}

interface Sandbox {
  sliders: Slider[];
  cards: string[];
  shown: number | null;
  takes_webcam: boolean;
}
