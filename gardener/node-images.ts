// Matches gardenlet's built-in image vector in the last patch release of each minor, v1.47 to v1.155.

const OLD = "eu.gcr.io/gardener-project";
const RELEASES = "europe-docker.pkg.dev/gardener-project/releases";
const VALITAIL = `${RELEASES}/3rd/credativ/valitail`;

/** Each entry holds from its minor until the next entry's. */
const IMAGES = {
  nodeAgent: { 47: `${OLD}/gardener/node-agent`, 87: `${RELEASES}/gardener/node-agent` },
  hyperkube: { 47: `${OLD}/hyperkube`, 87: `${RELEASES}/hyperkube` },
  pause: {
    47: "gcr.io/google_containers/pause-amd64:3.1",
    50: "k8s.gcr.io/pause:3.7",
    55: "registry.k8s.io/pause:3.7",
    91: "registry.k8s.io/pause:3.9",
    96: "registry.k8s.io/pause:3.10",
  },
  promtail: { 47: "docker.io/grafana/promtail:2.2.1", 67: `${OLD}/3rd/grafana/promtail:2.2.1` },
  valitail: {
    47: "ghcr.io/credativ/valitail:v2.2.5",
    74: "ghcr.io/credativ/valitail:v2.2.6",
    80: "ghcr.io/credativ/valitail:v2.2.8",
    83: "ghcr.io/credativ/valitail:v2.2.9",
    84: "ghcr.io/credativ/valitail:v2.2.11",
    87: `${VALITAIL}:v2.2.13`,
    91: `${VALITAIL}:v2.2.14`,
    96: `${VALITAIL}:v2.2.15`,
    98: `${VALITAIL}:v2.2.16`,
    99: `${VALITAIL}:v2.2.15`,
    102: `${VALITAIL}:v2.2.18`,
    107: `${VALITAIL}:v2.2.15`,
  },
  openTelemetryCollector: { 47: `${RELEASES}/gardener/observability/opentelemetry-collector:v0.0.1` },
} as const satisfies Record<string, Record<number, string>>;

export type NodeImage = keyof typeof IMAGES;

/** `nodeAgent` and `hyperkube` come without a tag: theirs is the version of Gardener and of the pool's Kubernetes. */
export function defaultImage(name: NodeImage, minor: number): string {
  const entry = Object.entries(IMAGES[name]).findLast(([first]) => Number(first) <= minor);
  if (!entry) throw new Error(`no ${name} image is known for Gardener 1.${minor}`);
  return entry[1];
}
