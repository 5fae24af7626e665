// The parts of lookout.v1.Snapshot that the page reads, in Protobuf's JSON mapping, which leaves zeros out.

type Xy = [number, number];
type Xyz = [number, number, number];
type Colouring = "label" | "cluster" | "intensity" | "height";

interface Vector { x?: number; y?: number; z?: number }
interface Polygon { x?: number[]; y?: number[] }

interface Track {
  id: string;
  kind?: string;
  kindProbabilities?: number[];
  position: Vector;
  size: { length?: number; width?: number; height?: number };
  heading?: number;
  footprint: Polygon;
  velocity: Vector;
  moving?: boolean;
  covariance?: number[];
  existence?: number;
  ageMs?: number;
  unseenMs?: number;
  pointCount?: number;
  carried?: boolean;
  remembered?: boolean;
  path?: Polygon;
}

interface Cause { kind?: string; place?: Vector; sinceNs?: string }

interface Zone {
  name: string;
  state?: string;
  nearestDistance?: number;
  timeToContact?: number;
  drop?: boolean;
  outline: Polygon;
  causes?: Cause[];
}

interface Health {
  status?: string;
  reasons?: string[];
  observed?: boolean[];
  lidars?: { model?: string; turnRateHz?: number; packetsLost?: string; floor?: { sensorHeight?: number } }[];
  cameras?: { state?: string }[];
  stageTimes?: Record<string, number>;
  visibility?: { range?: number[]; density?: number[]; nearest?: number[] };
}

interface Snapshot {
  runId?: string;
  sequence?: string;
  timeNs?: string;
  monotonicNs?: string;
  health: Health;
  ego: { position: Vector; heading?: number; velocity: Vector; resetCount?: number };
  tracks?: Track[];
  zones?: Zone[];
  freeSpace?: { range?: number[]; dropRange?: number[] };
  learning?: { model?: string; state?: string; samples?: string; adoptions?: number };
}

interface Picture { image: Uint8Array<ArrayBuffer>; dots: ArrayBuffer; strokes: ArrayBuffer }

interface Scenery {
  snapshot: Snapshot;
  points: ArrayBuffer;
  cameras: (Picture | null)[];
  lidars: Xyz[];
  body: [Xyz, Xyz][];
  floorZ: number;
}

interface Frame {
  source: string;
  trouble: string;
  play: { timeS: number; lengthS: number; playing: boolean } | null;
  latencyMs: number | null;
  scenery: Scenery | null;
}

declare const THREE: typeof import("three") & {
  OrbitControls: typeof import("three/examples/jsm/controls/OrbitControls.js").OrbitControls;
};
