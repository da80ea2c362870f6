import assert from "node:assert/strict";
import { migrateFromSchema } from "../../config/migration";
import { copyJob, snapshotJob } from "../../features/migration/plan/job-manifests";
import { copyFault, snapshotTaken } from "../../features/migration/plan/job-results";
import { Server } from "../../features/migration/plan/server";
import { legacyStore, targetStores } from "../../features/migration/plan/stores";
import { verify } from "../../features/migration/plan/verification";

const from = migrateFromSchema.parse({ cluster: "legacy" });
const start = { type: "startJob", name: "job", trial: false };

function sidecar(container, volumes = []) {
  const spec = { containers: [{ name: "backup-restore", ...container }], volumes };
  return Server.of({ spec: { template: { spec } } }, "storage-provider", "backup-restore");
}

const bucket = { name: "STORAGE_CONTAINER", value: "old" };

describe("the migration's Jobs", () => {
  it("copies from GCS to the prefix that the operator derives from a bucket name with a folder", () => {
    const env = [bucket, { name: "GOOGLE_APPLICATION_CREDENTIALS", value: "/root/.gcp/serviceaccount.json" }];
    const server = sidecar(
      {
        command: ["etcdbrctl", "server", "--storage-provider=GCS", "--store-prefix", "etcd-prod-etcd"],
        env,
        volumeMounts: [{ name: "b", mountPath: "/root/.gcp/" }],
      },
      [{ name: "b", secret: { secretName: "etcd-prod-etcd-backup" } }],
    );
    const source = legacyStore(server, undefined);
    assert.equal(source.secret, "etcd-prod-etcd-backup");
    const stores = targetStores({ backup: { provider: "aws", bucketName: "new/prod/", secret: "backup" } });
    const { initContainers, volumes } = copyJob(start, from, { source, ...stores, image: "etcdbrctl" }).spec.template
      .spec;
    assert.deepEqual(initContainers[0].args, [
      "copy",
      "--source-storage-provider=GCS",
      "--source-store-container=old",
      "--source-store-prefix=etcd-prod-etcd",
      "--storage-provider=S3",
      "--store-container=new",
      "--store-prefix=prod/virtual-garden-etcd-main/etcd-main",
      "--max-backups-to-copy=1",
    ]);
    assert.deepEqual(initContainers[0].env.slice(1), [
      { name: "SOURCE_GOOGLE_APPLICATION_CREDENTIALS", value: "/var/credentials/source/serviceaccount.json" },
      { name: "AWS_APPLICATION_CREDENTIALS", value: "/var/credentials/target" },
    ]);
    assert.deepEqual(
      volumes.map(({ secret }) => secret?.secretName),
      ["shootwright-migration-source", "backup", undefined],
    );
  });

  it("restores what it has copied, from the scratch prefix in a trial and from the operator's at the end", () => {
    const stores = targetStores({ backup: { provider: "aws", bucketName: "new/prod", secret: "backup" } });
    const restore = (trial) =>
      copyJob({ ...start, trial }, from, { source: stores.scratch, ...stores }).spec.template.spec.initContainers[1];
    const flags = ["restore", "--storage-provider=S3", "--store-container=new"];
    assert.deepEqual(restore(true).args.slice(0, 4), [...flags, "--store-prefix=prod/shootwright-trial"]);
    assert.equal(restore(false).args[3], "--store-prefix=prod/virtual-garden-etcd-main/etcd-main");
    assert.deepEqual(restore(false).env[1], { name: "AWS_APPLICATION_CREDENTIALS", value: "/var/credentials/target" });
  });

  it("finds the Secret behind a sidecar's ECS variables", () => {
    const env = [bucket, { name: "ECS_ENDPOINT", valueFrom: { secretKeyRef: { name: "ecs", key: "endpoint" } } }];
    assert.equal(legacyStore(sidecar({ args: ["--storage-provider=ECS"], env }), undefined).secret, "ecs");
  });

  it("asks a sidecar with TLS at an IPv6 address for a final snapshot", () => {
    const server = sidecar({ args: ["--server-cert=/tls.crt", "--server-port=8443"] });
    const { command } = snapshotJob(start, from, server, "::1").spec.template.spec.containers[0];
    assert.equal(command.at(-1), "https://[::1]:8443/snapshot/full?final=true");
  });

  it("takes only a final snapshot for the final one", () => {
    const answer = (isFinal) => ({ snapshot: JSON.stringify({ snapName: "Full-0-7-1", lastRevision: 7, isFinal }) });
    assert.deepEqual(snapshotTaken(answer(true), true), { name: "Full-0-7-1", revision: 7 });
    assert.match(snapshotTaken(answer(false), true), /not a final snapshot/);
    assert.match(snapshotTaken({ snapshot: "" }, true), /names no snapshot/);
  });

  const log = (...names) =>
    `${names.map((name) => `msg="Successfully copied Full snapshot ${name}..."`).join("\n")}\nBackups copied`;
  const taken = { name: "Full-00000000-00000070-200.gz.final", revision: 70 };
  const [right, older, higher] = [
    "Full-00000000-00000070-200.gz",
    "Full-00000000-00000060-100.gz",
    "Full-00000000-00000900-050.gz",
  ];
  const restored = (name) =>
    `msg="Restoring from base snapshot: ${name}"\nmsg="Successfully restored the etcd data directory."`;
  const [siblings, again] = ["Full-00000000-00000900-201.gz", "Full-00000000-00000070-201.gz"];
  const copied = { copy: log(right), list: log(right) };
  const [ownDelta, strayDelta] = ["Incr-00000071-00000075-201.gz", "Incr-00000901-00000902-050.gz"];
  const inTrial = (...more) => ({
    copy: log(right, ownDelta),
    list: log(),
    folder: log(older, right, ownDelta, ...more),
  });
  const cases = [
    ["a copy that restores", { ...copied, restore: restored(right) }, {}, undefined],
    ["a restore that finds nothing", { ...copied, restore: "No base snapshot found." }, {}, /finds no snapshot/],
    ["a restore of another snapshot", { ...copied, restore: restored(higher) }, {}, /a restore picks Full-0+-0+900/],
    ["a sibling's newer snapshot", { copy: log(siblings), list: log(siblings) }, {}, /does not hold/],
    ["a sibling's newer snapshot in the trial", { copy: log(siblings), list: log() }, { trial: true }, /does not hold/],
    ["a later snapshot of the same revision", { copy: log(again), list: log(again) }, {}, undefined],
    ["the trial's own deltas", inTrial(), { trial: true }, undefined],
    ["a stray delta in the trial", inTrial(strayDelta), { trial: true }, /already holds Incr-00000901/],
    ["the right snapshot", { copy: log(right), list: log(right) }, {}, undefined],
    ["an empty source, which is no error to etcdbrctl", { copy: log(), list: log() }, {}, /it is empty/],
    ["an older snapshot", { copy: log(older), list: log(older) }, {}, /does not hold/],
    ["an older one of a higher revision", { copy: log(higher), list: log(higher) }, {}, /does not hold/],
    ["a copy that did not arrive", { copy: log(right), list: log() }, {}, /does not list/],
    ["a leftover of a higher revision", { copy: log(right), list: log(right, higher) }, {}, /could pick/],
    ["a log in other words", { copy: "done", list: "done" }, {}, /copyImage/],
    ["any leftover before the first attempt", { copy: log(right), list: log(older) }, { trial: true }, /could pick/],
    [
      "our own leftover before the second",
      { copy: log(right), list: log(older) },
      { trial: true, retried: true },
      undefined,
    ],
  ];
  for (const [what, logs, options, fault] of cases) {
    it(`${fault ? "refuses" : "accepts"} ${what}`, () =>
      assert.match(copyFault(logs, taken, options) ?? "none", fault ?? /^none$/));
  }
});

describe("the verification's report", () => {
  const inventory = { resources: { shoots: { uids: { "dev/a": "1", "dev/b": "2" } } } };
  const judge = (uids, mayBeMissing = []) =>
    verify(
      { fingerprints: {}, inventory, snapshot: { name: "Full", revision: 1 }, mayBeMissing },
      { fingerprints: {}, certificate: { value: 1 }, token: { value: 1 }, uids: { shoots: { value: uids } } },
    );

  it("does not take an object of the same name for the same object", () => {
    const { passed, report } = judge({ "dev/a": "1", "dev/b": "9", "dev/c": "3" });
    assert.deepEqual([passed, report.at(-1)], [false, "  FAILED  shoots: 1 of 2 with the same UID; lost shoots/dev/b"]);
  });

  it("accepts the loss of exactly what is listed", () => {
    assert.equal(judge({ "dev/a": "1" }, ["shoots/dev/b"]).passed, true);
    assert.equal(judge({}, ["shoots/dev/b"]).passed, false);
  });
});
