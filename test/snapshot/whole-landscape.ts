import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { load } from "js-yaml";
import { defineKind } from "../../cluster/kinds";
import { withDigest } from "../../features/garden/plan/drift";
import { extensionKind, gardenKind } from "../../features/garden/read/kinds";
import { ovnNamespace } from "../../features/networks/plan/names";
import { installCrds, minimalCrd, readManifests } from "../../sandbox/cluster/crds";
import { checkout } from "../../sandbox/folders";
import { cloudShoot, createAll, machineClass } from "../../sandbox/seed/cloud-shoot";
import { furnishShoot } from "../../sandbox/seed/shoot-namespace";
import { listOf, liveShoot, machineOf, shootNamed } from "../cli/run-cli";
import { chart, edited, exampleCrds, exampleExtension, exampleGarden, readyGarden } from "../garden/garden-case";

/** Part of every value that must not be saved. */
export const planted = "planted-secret";

const example = (file) => readManifests(path.join(checkout, "landscapes", file));
const [cloudProfile] = example("dev/cloudprofile.yaml");
const [shop] = example("dev/shoots/shop.yaml");
const lost = edited(shop, { "metadata.name": "lost" });
const shootStateKind = defineKind("core.gardener.cloud/v1beta1", "ShootState");
const lastApplied = "kubectl.kubernetes.io/last-applied-configuration";
const copied = { [lastApplied]: JSON.stringify({ stringData: { key: planted } }), "checksum/secret": planted };
const hiding = (object) => edited(object, { "metadata.annotations": { ...object.metadata.annotations, ...copied } });
const env = [{ name: "PASSWORD", value: planted }];
const extension = edited(exampleExtension, { "spec.deployment.extension.values": { replicas: 2, mode: "published" } });

function deployment(name, image, annotations = {}) {
  const labels = { app: name };
  const containers = [{ name, image, env, args: [`--token=${planted}`] }];
  const spec = {
    selector: { matchLabels: labels },
    template: { metadata: { labels, annotations: copied }, spec: { containers } },
  };
  return { apiVersion: "apps/v1", kind: "Deployment", metadata: { namespace: "garden", name, annotations }, spec };
}

function gardenObjects() {
  const operator = deployment("gardener-operator", "operator:v1.140.5", { "meta.helm.sh/release-name": "op" });
  const secret = (name, data, labels = {}) => ({
    apiVersion: "v1",
    kind: "Secret",
    metadata: { namespace: "garden", name, labels },
    data,
  });
  const backup = secret("etcd-backup", { accessKey: btoa(planted) });
  const record = {
    manifest: [operator, backup].map((each) => JSON.stringify(each)).join("\n---\n"),
    config: { replicaCount: 1, image: { tag: "v1.140.5" }, env },
  };
  const release = btoa(gzipSync(JSON.stringify(record)).toString("base64"));
  const helm = secret("sh.helm.release.v1.op.v1", { release }, { owner: "helm", name: "op", version: "1" });
  return [operator, deployment("gardenlet", "gardenlet:v1.139.2"), backup, secret("other-backup", backup.data), helm];
}

function seedObjects() {
  const [cluster, poolHashes] = liveShoot("web");
  const withSecret = (shoot) => edited(shoot, { "spec.extensions": [{ type: "x", providerConfig: { key: planted } }] });
  cluster.spec.shoot = edited(withSecret(cluster.spec.shoot), {
    "metadata.annotations": { [lastApplied]: JSON.stringify(withSecret(shootNamed("web"))) },
    "status.gardener.version": "v1.140.5",
  });
  const namespace = "shoot--dev--rotated";
  const [space, worker, source] = cloudShoot(namespace, "aws", {
    accessKeyID: `${planted}-id`,
    secretAccessKey: `${planted}-new`,
  });
  const login = (key) => ({
    data: { userData: planted, providerAccessKeyId: `${planted}-id`, providerSecretAccessKey: key },
  });
  const injected = { path: "/etc/injected", content: { inline: { data: planted } } };
  return [
    ...example("dev/snapshot.yaml").map((object) => {
      if (object.kind === "OperatingSystemConfig") object.spec.files.push(injected);
      return object.metadata.labels?.name === "ssh-keypair" ? edited(object, { "data.id_rsa": btoa(planted) }) : object;
    }),
    ...[cluster, poolHashes, machineOf("web", "cpu", 1), space, source],
    edited(worker, { "spec.pools": [{ name: "cpu", userData: btoa(planted) }], "spec.state": { key: planted } }),
    ...machineClass(namespace, "stale", login(`${planted}-old`)),
    ...machineClass(namespace, "fresh", login(`${planted}-new`)).map((each) =>
      edited(each, { providerSpec: { key: planted } }),
    ),
  ];
}

function ovnObjects() {
  const { items } = load(readFileSync(path.join(checkout, "landscapes/dual-stack/snapshot.yaml"), "utf8"));
  return items.map((object) => {
    if (object.kind === "ConfigMap") object.data["ovnkube.conf"] += `\n[kubernetes]\ntoken=${planted}\n`;
    else object.spec.template.spec.containers[0].env = env;
    return object;
  });
}

/** Fills a cluster so that every section has something to say, with a secret wherever one may hide. */
export async function furnish({ client }) {
  await installCrds(client, [...exampleCrds, minimalCrd(shootStateKind)]);
  const names = ["garden", "garden-dev", ovnNamespace, "shoot--dev--shop", "shoot--dev--web"];
  const namespaces = names.map((name) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name } }));
  await createAll(client, [...namespaces, ...[...seedObjects(), ...ovnObjects(), ...gardenObjects()].map(hiding)]);
  await furnishShoot(client, { shoot: lost, cloudProfile });
  const { status, ...garden } = readyGarden();
  const { metadata } = await client.create(gardenKind, hiding(garden));
  await client.mergePatch(gardenKind, metadata, { status: { ...status, observedGeneration: 1 } }, "status");
  await client.create(
    extensionKind,
    edited(withDigest(extension), { "spec.deployment.extension.values.token": planted }),
  );
  const pools = btoa(atob(liveShoot("lost")[1].data.pools).replaceAll("cpu", "web").replaceAll("gpu", "db"));
  const gardener = [
    { name: "ca", type: "secret", data: { "ca.key": btoa(planted) } },
    { name: "worker-pools-operatingsystemconfig-hashes", type: "secret", data: { pools } },
  ];
  const saved = { gardener, extensions: [{ kind: "Worker", state: { key: planted } }] };
  await client.create(shootStateKind, { metadata: { namespace: "garden-dev", name: "lost" }, spec: saved });
}

export const ipv4 = { clusterNetwork: [{ cidr: "10.128.0.0/14", hostPrefix: 23 }], serviceNetwork: ["172.30.0.0/16"] };

/** The files of a landscape that has every section on that cluster. `edits` are by file, then by dotted path. */
export function landscapeFiles(kubeconfig, edits = {}) {
  const shoots = [
    { manifests: ["profile.json", "shop.json"], owner: "stack" },
    { manifests: ["lost.json"], owner: "stack", restoreFrom: { cluster: "all" } },
    { manifests: ["web.json"] },
  ];
  const files = {
    "landscape.json": {
      apiVersion: "shootwright/v1",
      kind: "Landscape",
      gardenerVersion: "1.140.5",
      clusters: { all: { kubeconfig } },
      seeds: [{ cluster: "all", shoots, syncMachineClassCredentials: true }],
      networks: [{ cluster: "all", ...ipv4 }],
      garden: {
        cluster: "all",
        manifest: "garden.json",
        extensions: ["extensions.json"],
        operator: { chart, values: { replicaCount: 1 } },
      },
    },
    "profile.json": cloudProfile,
    "shop.json": shop,
    "lost.json": lost,
    "web.json": shootNamed("web"),
    "garden.json": exampleGarden,
    "extensions.json": listOf([extension]),
  };
  return Object.fromEntries(Object.entries(files).map(([name, content]) => [name, edited(content, edits[name])]));
}
