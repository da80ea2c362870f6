import { createHash, randomBytes } from "node:crypto";
import { kinds } from "../../cluster/kinds";
import type { KubeClient } from "../../cluster/kube-client";
import { createAuthority, createKey, sshPublicKey } from "../cluster/certificates";
import { type LiveShootOptions, liveShoot } from "./live-shoot";

/** PEM, but for the public SSH key. */
export interface ShootKeys {
  readonly clusterCa: string;
  readonly kubeletCa: string;
  readonly sshPrivateKey: string;
  readonly sshPublicKey: string;
}

export interface FurnishOptions extends LiveShootOptions {
  /** @default one set a process, since making keys takes a while; so a shoot has the same on two seeds */
  readonly keys?: ShootKeys;
}

export interface FurnishedShoot {
  /** Of the control plane: `shoot--<project>--<name>`. */
  readonly namespace: string;
  readonly keys: ShootKeys;
}

let sharedKeys: ShootKeys | undefined;

export function createShootKeys(): ShootKeys {
  const sshPrivateKey = createKey();
  return {
    clusterCa: createAuthority({ commonName: "kubernetes" }).certificate,
    kubeletCa: createAuthority({ commonName: "kubelet" }).certificate,
    sshPrivateKey,
    sshPublicKey: sshPublicKey(sshPrivateKey),
  };
}

/** Creates what a seed holds for a shoot before any node configuration: its namespace, Cluster, CAs and SSH key. */
export async function furnishShoot(client: KubeClient, options: FurnishOptions): Promise<FurnishedShoot> {
  sharedKeys ??= createShootKeys();
  const keys = options.keys ?? sharedKeys;
  const shoot = liveShoot(options);
  const namespace = shoot.status.technicalID;
  const { type } = shoot.spec.provider;
  const labels = {
    "gardener.cloud/role": "shoot",
    "shoot.gardener.cloud/provider": type,
    "seed.gardener.cloud/provider": type,
  };
  const metadata = { name: namespace, labels };
  await client.create(kinds.namespace, { metadata });
  const seed = { apiVersion: shoot.apiVersion, kind: "Seed", metadata: { name: "sandbox" } };
  const bundle = (authority: string, certificate: string): Promise<void> =>
    addManagedSecret(
      client,
      namespace,
      `${authority}-bundle`,
      { "bundle.crt": certificate },
      { "bundle-for": authority },
    );
  await Promise.all([
    client.create(kinds.cluster, {
      metadata: { name: namespace },
      spec: { shoot, cloudProfile: options.cloudProfile, seed },
    }),
    bundle("ca", keys.clusterCa),
    bundle("ca-kubelet", keys.kubeletCa),
    addManagedSecret(client, namespace, "ssh-keypair", { id_rsa: keys.sshPrivateKey, "id_rsa.pub": keys.sshPublicKey }),
  ]);
  return { namespace, keys };
}

/** A secret as Gardener's secrets manager keeps it: found by its `name` label, with a hash in its own name. */
async function addManagedSecret(
  client: KubeClient,
  namespace: string,
  name: string,
  stringData: Readonly<Record<string, string>>,
  moreLabels: Readonly<Record<string, string>> = {},
): Promise<void> {
  const hash = createHash("sha256").update(JSON.stringify(stringData)).digest("hex").slice(0, 8);
  const labels = {
    name,
    "managed-by": "secrets-manager",
    "manager-identity": "gardenlet",
    "last-rotation-initiation-time": "",
    ...moreLabels,
  };
  const metadata = { namespace, name: `${name}-${hash}`, labels };
  await client.create(kinds.secret, { metadata, immutable: true, stringData });
}

export interface MachineOptions {
  readonly namespace: string;
  readonly pool: string;
  /** The OperatingSystemConfig key that its node runs on. */
  readonly key: string;
}

/** Adds a Machine, and returns its name. Remove it with `client.delete(kinds.machine, { namespace, name })`. */
export async function addMachine(client: KubeClient, { namespace, pool, key }: MachineOptions): Promise<string> {
  const name = `${namespace}-${pool}-z1-${randomBytes(4).toString("hex")}`;
  const labels = { "worker.gardener.cloud/pool": pool, "worker.gardener.cloud/gardener-node-agent-secret-name": key };
  await client.create(kinds.machine, {
    metadata: { namespace, name },
    spec: { class: { kind: "MachineClass", name: `${namespace}-${pool}-z1` }, nodeTemplate: { metadata: { labels } } },
  });
  return name;
}
