import { createCipheriv, randomBytes, randomUUID } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import protobuf from "protobufjs";
import { z } from "zod";
import { EtcdClient } from "../features/migration/rehearsal/etcd-client";
import { startEtcd } from "../sandbox/cluster/etcd";
import { removeFolder, temporaryFolder } from "../sandbox/folders";
import { applyAs } from "../sandbox/garden/kinds";
import { writeDelta } from "../sandbox/migration/backup-files";
import { startGardenServer } from "../sandbox/migration/garden-server";
import {
  createLegacyKeys,
  type EncryptionKey,
  type LegacyKeys,
  legacyIssuer,
  legacyObjects,
} from "../sandbox/migration/legacy-objects";
import { offlineLandscape, toolFlags } from "../sandbox/migration/offline-landscape";
import { takeSnapshot } from "../sandbox/migration/snapshot-store";
import { runProcess } from "../sandbox/processes";
import { findTool } from "../sandbox/tools/find-tool";
import { type Benchmark, median } from "./benchmark";
import { describeMeasurement, type Measurement, measureCli, summarise } from "./measure";

const snapshotBytes = Number(process.env.SHOOTWRIGHT_BENCH_MB ?? 1000) * 1e6;
const [deltaCount, eventsPerDelta] = [100, 100];
const rounds = 3;
const gardenerRows = "/registry-gardener/core.gardener.cloud";

function encrypted({ name, secret }: EncryptionKey, plain: Uint8Array): Buffer {
  const iv = randomBytes(16);
  const cipher = createCipheriv("aes-256-cbc", Buffer.from(secret, "base64"), iv);
  return Buffer.concat([Buffer.from(`k8s:enc:aescbc:v1:${name}:`), iv, cipher.update(plain), cipher.final()]);
}

function gardenerObject(kind: string, name: string, bytes: number): Buffer {
  const metadata = { name, namespace: "default", uid: randomUUID() };
  const spec = {
    entries: Array.from({ length: bytes / 50 }, (_, index) => ({ name: `n${index}`, value: "v".repeat(22) })),
  };
  return Buffer.from(JSON.stringify({ apiVersion: "core.gardener.cloud/v1beta1", kind, metadata, spec }));
}

/** A protobuf message of texts and messages, by field number. */
function message(fields: Readonly<Record<number, string | Uint8Array>>): Uint8Array {
  const writer = protobuf.Writer.create();
  for (const [field, value] of Object.entries(fields)) writer.uint32(Number(field) * 8 + 2).bytes(Buffer.from(value));
  return writer.finish();
}

function storedObject(apiVersion: string, kind: string, name: string, content: Uint8Array): Buffer {
  const raw = message({ 1: message({ 1: name, 3: "default", 5: randomUUID() }), 2: content });
  return Buffer.concat([Buffer.from("k8s\0"), message({ 1: message({ 1: apiVersion, 2: kind }), 2: raw })]);
}

const change = (key: string, value: Buffer): { key: string; value: string } => ({
  key: btoa(key),
  value: value.toString("base64"),
});

const shootRow = (name: string) =>
  change(`${gardenerRows}/shoots/default/${name}`, gardenerObject("Shoot", name, 15_000));

/** A Shoot of 15 kB, its ShootState of 150 kB, and five Secrets of 3 kB. */
function rowsOf(name: string, keys: LegacyKeys): { key: string; value: string }[] {
  const secret = (id: string) => {
    const plain = storedObject("v1", "Secret", id, message({ 1: "data", 2: randomBytes(3000) }));
    return change(`/registry/secrets/default/${id}`, encrypted(keys.kubeEncryption, plain));
  };
  const state = encrypted(keys.gardenerEncryption, gardenerObject("ShootState", name, 150_000));
  return [
    shootRow(name),
    change(`${gardenerRows}/shootstates/default/${name}`, state),
    ...[1, 2, 3, 4, 5].map((index) => secret(`${name}-${index}`)),
  ];
}

/** Writes a garden's backup. Each event has a revision of its own: nine in ten are heartbeats, the rest Shoots. */
async function writeBackup(folder: string, keys: LegacyKeys): Promise<{ shoots: number; revision: number }> {
  const etcd = await startEtcd();
  const server = await startGardenServer({
    etcdUrl: etcd.url,
    encryption: keys.kubeEncryption,
    issuers: [legacyIssuer],
    audiences: [legacyIssuer],
  });
  const metadata = { namespace: "default", name: "default" };
  await applyAs(server.client, "bench", { apiVersion: "v1", kind: "ServiceAccount", metadata });
  await server.stop();
  const client = new EtcdClient({ host: "127.0.0.1", port: etcd.port });
  // The database takes about a tenth more than its rows.
  const shoots = Math.ceil(snapshotBytes / 190_000);
  for (let index = 0; index < shoots; index++) await client.apply(rowsOf(`shoot-${10_000 + index}`, keys));
  let revision = await client.revision();
  client.close();
  await takeSnapshot(etcd, folder, false);
  await etcd.stop();
  removeFolder(etcd.dataFolder);
  const heartbeat = (name: string) =>
    change(
      `/registry/leases/default/${name}`,
      storedObject("coordination.k8s.io/v1", "Lease", name, message({ 1: "h".repeat(400) })),
    );
  for (let delta = 0; delta < deltaCount; delta++) {
    const events = Array.from({ length: eventsPerDelta }, (_, index) => {
      const row = index % 10 === 0 ? shootRow(`shoot-${10_000 + (revision % shoots)}`) : heartbeat(`seed-${index}`);
      return { kv: { ...row, mod_revision: ++revision } };
    });
    writeDelta(folder, events);
  }
  return { shoots, revision };
}

const reportSchema = z.object({
  backup: z.object({ revision: z.number() }),
  restore: z.object({ snapshotSeconds: z.number(), deltaSeconds: z.number() }),
  keys: z.array(z.object({ decrypted: z.number() })),
});

export const benchmark: Benchmark = async ({ figure, goal }) => {
  const [backup, folder, keys] = [temporaryFolder("backup"), temporaryFolder("bench"), createLegacyKeys()];
  const { shoots, revision } = await writeBackup(backup, keys);
  const full = path.join(
    backup,
    "v2",
    readdirSync(path.join(backup, "v2")).find((name) => name.startsWith("Full")) ?? "",
  );
  figure("the snapshot", `${(statSync(full).size / 1e6).toFixed(0)} MB, with ${shoots} shoots`);

  const etcdctl = await findTool("etcdctl");
  const restoreAlone = async (): Promise<number> => {
    const [data, start] = [path.join(folder, "data"), performance.now()];
    await runProcess(etcdctl, ["snapshot", "restore", full, `--data-dir=${data}`], { env: { ETCDCTL_API: "3" } });
    const seconds = (performance.now() - start) / 1000;
    removeFolder(data);
    return seconds;
  };
  const landscape = offlineLandscape(legacyObjects({ keys, port: 1, buckets: "/buckets" }));
  const output = path.join(folder, "output.json");
  const args = ["rehearse", "--landscape", landscape, "--backup", backup, "--output", "json", ...(await toolFlags())];
  const [alone, restores, runs]: [number[], number[], Measurement[]] = [[], [], []];
  // The programs take turns, so that a change in the machine's load falls on both.
  for (let round = 0; round < rounds; round++) {
    alone.push(await restoreAlone());
    runs.push(await measureCli(args, output));
    const report = reportSchema.parse(JSON.parse(readFileSync(output, "utf8")));
    const decrypted = report.keys.reduce((sum, key) => sum + key.decrypted, 0);
    if (report.backup.revision !== revision || decrypted !== shoots * 6) throw new Error("the rehearsal missed rows");
    restores.push(report.restore.snapshotSeconds + report.restore.deltaSeconds);
  }
  const [theirs, whole] = [median(alone), summarise(runs)];
  figure(`etcdctl snapshot restore (median of ${rounds})`, `${theirs.toFixed(2)} s`);
  figure("our restore, with the events", `${median(restores).toFixed(2)} s`);
  figure("the whole command", describeMeasurement(whole));
  goal("our restore, times etcdctl's", median(restores) / theirs, 3);
  goal("the whole command, times etcdctl's", whole.seconds / theirs, 3);
  goal("our process, megabytes", whole.megabytes, 500);
  removeFolder(backup);
};
