import { kinds } from "../../../cluster/kinds";
import { listAll, type ObjectSource } from "../../../cluster/object-source";
import { POOL_HASHES_SECRET } from "../../../gardener/pool-hashes";
import { secretText } from "../../../objects/secret-data";
import { liveFleetOf } from "../../forecast/plan/live-fleet";
import type { LiveNamespace, PublicSecret } from "../plan/live-namespace";
import type { Provenance } from "../plan/shoot-history";
import { type Lister, NamespaceReader } from "./namespace-reader";
import { publicKeys } from "./public-keys";
import { readApiServerVersion } from "./read-api-server";

/** DNSRecords are read only where the Shoot's status does not tell the API server's address. */
export async function readLiveNamespace(
  list: Lister,
  namespace: string,
  withDnsRecords = false,
): Promise<LiveNamespace> {
  const reader = new NamespaceReader(list, namespace);
  // The SSH secret holds the private key too, which is dropped here.
  const publicParts = async (name: string): Promise<PublicSecret[]> =>
    (await reader.list(kinds.secret, { labels: { name } })).flatMap((secret) => {
      const text = secretText(secret, publicKeys.get(name) ?? "");
      return text === undefined ? [] : { metadata: secret.metadata, text };
    });
  const [[cluster], configs, poolHashes, clusterCas, kubeletCas, sshKeys, dnsRecords, apiServerVersion] =
    await Promise.all([
      list(kinds.cluster, { name: namespace }),
      reader.configs(),
      reader.named(kinds.secret, POOL_HASHES_SECRET),
      publicParts("ca-bundle"),
      publicParts("ca-kubelet-bundle"),
      publicParts("ssh-keypair"),
      withDnsRecords ? reader.list(kinds.dnsRecord, { ifServed: true }) : [],
      readApiServerVersion(reader),
    ]);
  return { cluster, configs, poolHashes, clusterCas, kubeletCas, sshKeys, dnsRecords, apiServerVersion };
}

/** A shoot on the seed that it leaves. Its Cluster may be gone from there, so the new seed's stands in. */
export async function readOldSeed(
  cluster: string,
  source: ObjectSource,
  namespace: string,
  here: LiveNamespace,
): Promise<Provenance> {
  const reader = NamespaceReader.of(source, namespace);
  const [state, workers, machines] = await Promise.all([
    readLiveNamespace((kind, query) => listAll(source, kind, query), namespace),
    reader.list(kinds.worker, { ifServed: true }),
    reader.list(kinds.machine, { ifServed: true }),
  ]);
  const objects = [here.cluster ?? [], state.poolHashes ?? [], workers, machines].flat();
  return { kind: "seed", cluster, state, live: liveFleetOf(objects).shoots[0] };
}
