import type { Checked, Finding } from "../../../findings/finding";
import { valueAt } from "../../../input/document";
import type { LiveShoot } from "../../forecast/plan/inputs";
import type { ShootFacts } from "./content/inputs";
import type { LiveNamespace, PublicSecret } from "./live-namespace";

/** What a manifest cannot say, taken from the seed as gardenlet left it. */
export function shootFacts(subject: string, live: LiveShoot, state: LiveNamespace): Checked<ShootFacts> {
  const { namespace } = live;
  const [clusterCa, kubeletCa] = [newestFirst(state.clusterCas)[0], newestFirst(state.kubeletCas)[0]];
  const apiServerUrl = apiServerUrlOf(live, state);
  if (clusterCa && kubeletCa && apiServerUrl) {
    const ingress = valueAt(state.cluster, ["spec", "seed", "spec", "ingress", "domain"]);
    const services = live.shoot.spec.networking?.services;
    const value = {
      namespace,
      apiServerUrl,
      clusterCa: { secretName: clusterCa.metadata.name, bundle: clusterCa.text },
      kubeletCaBundle: kubeletCa.text,
      sshPublicKeys: newestFirst(state.sshKeys)
        .slice(0, 2)
        .map(({ text }) => text),
      serviceCidrs: services ? [services] : undefined,
      seedIngressDomain: typeof ingress === "string" ? ingress : undefined,
    };
    return { value, findings: [] };
  }
  const findings: Finding[] = Object.entries({ "ca-bundle": clusterCa, "ca-kubelet-bundle": kubeletCa })
    .filter(([, secret]) => !secret)
    .map(([name]) => ({
      code: "ca-bundle-missing",
      severity: "error",
      subject,
      message: `namespace ${namespace} has no secret labelled name=${name} with a key bundle.crt`,
      fix: "Create it as gardenlet does: nodes cannot join without this CA.",
    }));
  if (!apiServerUrl) {
    const message = `neither Cluster ${namespace} nor a DNSRecord tells the address of the shoot's API server`;
    const fix = "Add an entry named internal to status.advertisedAddresses of the Shoot in the Cluster.";
    findings.push({ code: "api-server-unknown", severity: "error", subject, message, fix });
  }
  return { value: undefined, findings };
}

/** Nodes use the internal domain, and the external one only where there is no other. */
function apiServerUrlOf({ shoot }: LiveShoot, { dnsRecords }: LiveNamespace): string | undefined {
  const address = (kind: string): string | undefined => {
    const record = dnsRecords.find(({ metadata }) => metadata.name === `${shoot.metadata.name}-${kind}`);
    const host = valueAt(record, ["spec", "name"]);
    const advertised = shoot.status?.advertisedAddresses?.find(({ name }) => name === kind)?.url;
    return advertised ?? (typeof host === "string" ? `https://${host}` : undefined);
  };
  return address("internal") ?? address("external");
}

/** A restore re-creates all secrets within one second, so the rotation's label decides before the age does. */
function newestFirst(secrets: readonly PublicSecret[]): PublicSecret[] {
  const rotated = ({ metadata }: PublicSecret): number =>
    Number(metadata.labels?.["last-rotation-initiation-time"]) || 0;
  const created = ({ metadata }: PublicSecret): string => `${metadata.creationTimestamp ?? ""} ${metadata.name}`;
  return secrets.toSorted((left, right) => rotated(right) - rotated(left) || (created(left) < created(right) ? 1 : -1));
}
