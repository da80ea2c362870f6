// From Kubernetes 1.34, node-local-dns is hashed with IPVS only. So where nothing shows whether a field that a manifest
// leaves out will stay or go, it can be its staying that rolls a pool.
import type { FieldPath } from "../../../findings/field-path";
import type { Problem } from "../../../findings/problem";
import type { Behaviour } from "../../../gardener/version-table";
import { valueAt } from "../../../input/document";
import type { Pool } from "../../../objects/pool";
import { poolsOf, type Shoot } from "../../../objects/shoot";
import type { AdmissionContext } from "./admission";
import { compareTexts } from "./offered-versions";

const PROXY_MODE = ["spec", "kubernetes", "kubeProxy", "mode"];
const DNS = ["spec", "systemComponents", "nodeLocalDNS"];
const DNS_ENABLED = [...DNS, "enabled"];

/** The stored fields to keep for the reading that hits more nodes. */
export function rollingIfKept(stored: Shoot, manifest: Shoot, behaviour: Behaviour): FieldPath[] {
  if (brings(stored, manifest, DNS_ENABLED, true)) return [PROXY_MODE];
  return rolledByKeptDns(stored, manifest, behaviour).length > 0 ? [DNS] : [];
}

/** Where no reading of a left-out node-local-dns covers every roll. */
export function* dnsDoubts(
  stored: Shoot,
  manifest: Shoot,
  { behaviour, nodeLocalDnsByDefault }: Pick<AdmissionContext, "behaviour" | "nodeLocalDnsByDefault">,
): Iterable<Problem> {
  if (valueAt(manifest, DNS) !== undefined || valueAt(stored, DNS_ENABLED) !== true) return;
  const fix = "Write enabled: true or false, or pass the manifests before the change with --base.";
  const rolled = rolledByKeptDns(stored, manifest, behaviour);
  if (nodeLocalDnsByDefault) {
    const message =
      "is left out, and taken to stay as the garden's default. If an earlier manifest set it, this apply switches it off, which can roll every pool";
    yield { code: "node-local-dns-assumed", severity: "warning", path: DNS, message, fix };
  } else if (rolled.length > 0 && rolled.length < poolsOf(stored).length) {
    const names = rolled.map(({ name }) => name).join(", ");
    const message = `is left out, and nothing shows who set it. If it stays, IPVS rolls ${names}. If it goes, the other pools roll`;
    yield { code: "node-local-dns-unclear", path: DNS, message, fix };
  }
}

/** The pools whose hash takes in node-local-dns only once this manifest has brought IPVS. */
function rolledByKeptDns(stored: Shoot, manifest: Shoot, behaviour: Behaviour): Pool[] {
  if (!behaviour.has("nodeLocalDnsRule") || !brings(stored, manifest, PROXY_MODE, "IPVS")) return [];
  const versionOf = (pool: Pool): string | undefined => pool.kubernetes?.version ?? stored.spec.kubernetes?.version;
  return poolsOf(stored).filter((pool) => compareTexts(versionOf(pool), "1.34.0") >= 0);
}

function brings(stored: Shoot, manifest: Shoot, path: FieldPath, value: unknown): boolean {
  return valueAt(manifest, path) === value && valueAt(stored, path) !== value;
}
