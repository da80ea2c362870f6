import type { ShootProblem } from "../../../forecast/plan/manifest-findings";
import type { Node } from "./node";
import type { OscFile, OscSpec } from "./osc-spec";
import { pathInPool } from "./path-in-pool";

/** In bytes, by provider type. OpenStack's limit is 65,535 bytes of base64. */
const LIMITS = new Map([
  ["aws", 16_384],
  ["alicloud", 32_768],
  ["hcloud", 32_768],
  ["openstack", 49_149],
  ["azure", 65_535],
  ["gcp", 262_144],
]);

/** What an operating system extension adds: the commands around each file or unit, and its own set-up. */
const BYTES_PER_ITEM = 170;
const BYTES_OF_SET_UP = 1500;

/** `least` is the content alone, as extensions embed it; `likely` adds what they write around it. */
function userDataSize({ units, files }: OscSpec, clusterCaBundle: string): { least: number; likely: number } {
  const base64 = (text: string): number => 4 * Math.ceil(Buffer.byteLength(text) / 3);
  const fileSize = ({ path, content: { inline, transmitUnencoded } }: OscFile): number =>
    path.length + (inline && transmitUnencoded ? inline.text.length : base64(inline?.text ?? clusterCaBundle));
  const sizes = [...files.map(fileSize), ...units.map(({ name, content = "" }) => name.length + base64(content))];
  const least = sizes.reduce((sum, size) => sum + size, 0);
  return { least, likely: least + sizes.length * BYTES_PER_ITEM + BYTES_OF_SET_UP };
}

export function* checkUserDataSize(node: Node, provision: OscSpec): Generator<ShootProblem> {
  const cloud = node.shoot.spec.provider.type;
  const limit = LIMITS.get(cloud);
  if (limit === undefined) return;
  const { least, likely } = userDataSize(provision, node.facts.clusterCa.bundle);
  if (likely <= limit) return;
  const certain = least > limit;
  const size = certain ? `at least ${least}` : `about ${likely}`;
  yield {
    code: certain ? "user-data-too-large" : "user-data-near-limit",
    severity: certain ? "error" : "warning",
    path: pathInPool(node),
    message: `the user data takes ${size} bytes, and ${cloud} creates no machine with more than ${limit}`,
    fix: "Finish a CA or SSH key rotation that is under way, switch SSH access off, or shorten the CA bundles.",
  };
}
