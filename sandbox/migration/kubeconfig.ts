import { load } from "js-yaml";
import { z } from "zod";
import { singleKubeconfig } from "../../objects/single-kubeconfig";
import type { KeyPair } from "../cluster/certificates";

export interface GardenAddress {
  readonly server: string;
  /** The name in the server's certificate, where `server` is an address. */
  readonly host?: string;
}

export function gardenKubeconfig({ server, host }: GardenAddress, authority: string, identity: KeyPair): string {
  const cluster = { server, "tls-server-name": host, "certificate-authority-data": btoa(authority) };
  const user = { "client-certificate-data": btoa(identity.certificate), "client-key-data": btoa(identity.key) };
  return JSON.stringify(singleKubeconfig("garden", cluster, user));
}

const kubeconfigSchema = z.looseObject({
  clusters: z.tuple([z.looseObject({ cluster: z.looseObject({ server: z.string() }) })]),
});

/** The same kubeconfig, aimed at the loopback port that `resolve` gives for its host name. */
export function resolved(text: string, resolve: (host: string) => number | undefined): string | undefined {
  const config = kubeconfigSchema.parse(load(text));
  const [{ cluster }] = config.clusters;
  const host = new URL(cluster.server).hostname;
  const port = resolve(host);
  Object.assign(cluster, { server: `https://127.0.0.1:${port}`, "tls-server-name": host });
  return port ? JSON.stringify(config) : undefined;
}
