import { existsSync, writeFileSync } from "node:fs";
import path from "node:path";
import { dump } from "js-yaml";
import { z } from "zod";
import { kinds } from "../cluster/kinds";
import { listAll } from "../cluster/object-source";
import type { KubeObject } from "../objects/kube-object";
import { readManifests } from "./cluster/crds";
import { runCommand } from "./command";
import { ScratchLandscape, step } from "./example-kit";
import { checkout } from "./folders";
import { runProcess } from "./processes";
import { Workspace } from "./pulumi/workspace";
import { devKubeconfig, devLandscape, startDevSeed } from "./seed/dev-seed";
import { createShootKeys, type ShootKeys } from "./seed/shoot-namespace";

const file = path.join(devLandscape, "snapshot.yaml");
const heading =
  "# The dev seed after `pulumi up`, without secret values. Written by `node scripts/run.js sandbox/save-snapshot.ts`.\n";

/** The only entries of a Secret that may be saved. */
const publicEntries = ["bundle.crt", "id_rsa.pub", "pools"];
const dataSchema = z.record(z.string(), z.string()).default({});

runCommand(async () => {
  const landscape = new ScratchLandscape("dev");
  const seed = await step("Start the dev seed", () => startDevSeed(keysOfLastSnapshot()));
  landscape.connect(devKubeconfig, seed);
  await step("Apply the dev landscape", async () => (await Workspace.create({ landscape: landscape.path() })).up());
  await step(`Write ${file}`, async () => {
    const wanted = [kinds.cluster, kinds.secret, kinds.operatingSystemConfig, kinds.managedResource];
    const objects = (await Promise.all(wanted.map((kind) => listAll(seed.client, kind)))).flat();
    const documents = objects
      .flatMap(withoutSecrets)
      .map((object) => dump(withoutServerFields(object), { lineWidth: -1 }));
    writeFileSync(file, heading + documents.join("---\n"));
    await runProcess(path.join(checkout, "node_modules/.bin/biome"), ["format", "--write", file], { cwd: checkout });
  });
});

/** The same certificates keep the file's changes down to those that matter. */
function keysOfLastSnapshot(): ShootKeys {
  const objects = existsSync(file) ? readManifests(file) : [];
  const saved = (name: string, entry: string): string | undefined => {
    const secret = objects.find(({ metadata }) => metadata.labels?.name === name);
    return atob(dataSchema.parse(secret?.data)[entry] ?? "") || undefined;
  };
  const fresh = createShootKeys();
  return {
    clusterCa: saved("ca-bundle", "bundle.crt") ?? fresh.clusterCa,
    kubeletCa: saved("ca-kubelet-bundle", "bundle.crt") ?? fresh.kubeletCa,
    sshPublicKey: saved("ssh-keypair", "id_rsa.pub") ?? fresh.sshPublicKey,
    sshPrivateKey: "not saved",
  };
}

function withoutSecrets(object: KubeObject): KubeObject[] {
  if (object.kind !== kinds.secret.kind) return [object];
  const entries = Object.entries(dataSchema.parse(object.data)).filter(([key]) => publicEntries.includes(key));
  return entries.length > 0 ? [{ ...object, data: Object.fromEntries(entries) }] : [];
}

function withoutServerFields({ apiVersion, kind, metadata, ...content }: KubeObject): KubeObject {
  const { name, namespace, generation, labels, annotations, finalizers } = metadata;
  return { apiVersion, kind, metadata: { name, namespace, generation, labels, annotations, finalizers }, ...content };
}
