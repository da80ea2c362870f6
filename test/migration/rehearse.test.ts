import assert from "node:assert/strict";
import { createCipheriv, randomBytes } from "node:crypto";
import { chmodSync, readdirSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { chooseBackupSet } from "../../features/migration/plan/rehearsal/backup-set";
import { Census } from "../../features/migration/plan/rehearsal/census";
import { foresee, foreseenOf } from "../../features/migration/plan/rehearsal/foresight";
import { checkDiverted } from "../../features/migration/plan/rehearsal/garden-settings";
import { objectOf, placeOf } from "../../features/migration/plan/rehearsal/stored-row";
import { findBackupSet, readDelta } from "../../features/migration/rehearsal/backup-files";
import { withHash } from "../../sandbox/migration/backup-files";
import { offlineLandscape } from "../../sandbox/migration/offline-landscape";
import { runCli } from "../cli/run-cli";
import { scratchFolder } from "../support/scratch";
import { legacyWith } from "./legacy-case";

describe("the choice of a backup set", () => {
  const chosen = (...names) => {
    const { value, findings } = chooseBackupSet(
      "b",
      names.map((name) => `b/${name}`),
    );
    return value ? [value.full, ...value.deltas].map(({ name }) => name) : findings.map(({ code }) => code);
  };
  const cases = {
    "the highest revision, and not the latest time": [
      ["v2/Full-0-9-100.gz", "v2/Full-0-4-200.gz", "v2/Incr-5-9-90.gz", "v2/Incr-10-100-110.gz"],
      ["Full-0-9-100.gz", "Incr-10-100-110.gz"],
    ],
    "the later of two at one revision": [["Full-0-4-2.gz.final", "Full-0-4-1"], ["Full-0-4-2.gz.final"]],
    "a final snapshot without compression": [["Full-0-4-2.final"], ["Full-0-4-2.final"]],
    "both layouts of one prefix": [
      ["p/v1/Backup-1/Full-0-4-1", "p/v2/Incr-5-5-2.zlib"],
      ["Full-0-4-1", "Incr-5-5-2.zlib"],
    ],
    "no part of an upload, and no other file": [
      ["Full-0-4-1.gz", "Full-0-9-2.gz/0000000001", "._Full-0-9-2.gz", ".DS_Store"],
      ["Full-0-4-1.gz"],
    ],
    "no notice of faults before the full snapshot": [["Incr-2-3-1.Z", "Full-0-9-2"], ["Full-0-9-2"]],
    "nothing from deltas alone": [["Incr-5-6-1.gz"], ["backup-empty"]],
    "nothing across a gap": [["Full-0-4-1", "Incr-5-6-2", "Incr-9-13-4"], ["backup-gap"]],
    "nothing in LZW": [["Full-0-4-1.Z"], ["backup-compression"]],
    "nothing from two prefixes": [["etcd-main/v2/Full-0-4-1", "etcd-main-events/v2/Full-0-9-1"], ["backup-ambiguous"]],
  };
  for (const [title, [names, expected]] of Object.entries(cases))
    it(`takes ${title}`, () => assert.deepEqual(chosen(...names), expected));

  it("warns of a renamed file only if the backup would go on with it", () => {
    const names = ["Full-0-4-1.gz", "Full-0-4-1 (1).gz", "Incr-5-6-2 (1).gz", "Incr-5-6-2.gz/0000000001"];
    const { value, findings } = chooseBackupSet(
      "b",
      names.map((name) => `b/${name}`),
    );
    assert.deepEqual(
      [value.deltas, findings.map(({ code, subject }) => [code, subject])],
      [[], [["backup-renamed", "b/Incr-5-6-2 (1).gz"]]],
    );
  });
});

describe("a delta", () => {
  const read = (bytes) =>
    readDelta(findBackupSet(scratchFolder({ "Full-0-4-1": "", "Incr-5-5-2.gz": bytes })).value.deltas[0]);
  const events = JSON.stringify([{ etcdEvent: { kv: { key: "YQ==", mod_revision: 5 } } }]);

  it("is read wherever a chunk ends in its hash", async () => {
    for (const size of [16_384 - 40, 16_384 - 31, 16_384 - 1, 16_384]) {
      assert.deepEqual([...(await read(gzipSync(withHash(events.padEnd(size)))))], [[5, [{ key: "YQ==", value: "" }]]]);
    }
  });

  it("is refused if it is cut short, changed, or no list of events", async () => {
    await assert.rejects(
      read(gzipSync(withHash(events)).subarray(0, -20)),
      /cannot be decompressed.*\[backup-damaged\]/,
    );
    await assert.rejects(
      read(gzipSync(withHash(events).fill("6", events.indexOf("5"), events.indexOf("5") + 1))),
      /\[backup-hash\]/,
    );
    await assert.rejects(read(gzipSync(withHash("{}"))), /not a list of etcd's events/);
  });
});

describe("the census of a backup", () => {
  const key = { provider: "aescbc", name: "new", secret: randomBytes(32).toString("base64") };
  const json = (apiVersion) => Buffer.from(JSON.stringify({ apiVersion, metadata: { uid: "u" } }));
  const sealed = (name, plain) => {
    const iv = randomBytes(16);
    const cipher = createCipheriv("aes-256-cbc", Buffer.from(key.secret, "base64"), iv);
    return Buffer.concat([Buffer.from(`k8s:enc:aescbc:v1:${name}:`), iv, cipher.update(plain), cipher.final()]);
  };
  const garden = {
    "/registry/namespaces/garden": json("v1"),
    "/registry-gardener/core.gardener.cloud/seeds/a": json("core.gardener.cloud/v1beta1"),
  };
  const censusOf = (rows) => {
    const census = new Census({
      "kube-apiserver": { key, resources: ["secrets", "deployments.apps"] },
      "gardener-apiserver": { key: undefined, resources: [] },
    });
    for (const [name, value] of Object.entries(rows)) census.add({ key: Buffer.from(name), value });
    return census;
  };
  const cases = {
    "rows under the imported key": [
      { "/registry/deployments/a/b": sealed("new", json("apps/v1")), compact_rev_key: Buffer.from("1") },
      [],
    ],
    "one row under an older key": [
      { "/registry/secrets/a/b": sealed("old", json("v1")) },
      ["error row-key-not-imported"],
    ],
    "a row of KMS": [
      { "/registry/secrets/a/b": Buffer.from("k8s:enc:kms:v2:vault:x") },
      ["error row-key-not-imported"],
    ],
    "Gardener's row under kube-apiserver's key": [
      { "/registry-gardener/core.gardener.cloud/shootstates/a/b": sealed("new", json("v1")) },
      ["error row-key-not-imported"],
    ],
    "noise with a valid padding": [{ "/registry/secrets/a/b": sealed("new", "k8s\0noise") }, ["error row-key-wrong"]],
    "a resource that the Garden does not encrypt": [
      { "/registry/configmaps/a/b": sealed("new", json("v1")) },
      ["error row-resource-unlisted"],
    ],
    "plain text that is no object": [{ "/registry/configmaps/a/b": Buffer.from("one") }, ["error row-unreadable"]],
    "another prefix": [{ "/garden/secrets/a/b": json("v1") }, ["warning rows-unseen"]],
  };
  for (const [title, [rows, expected]] of Object.entries(cases)) {
    it(`judges ${title}`, () => {
      assert.deepEqual(
        censusOf({ ...garden, ...rows })
          .findings()
          .map(({ severity, code }) => `${severity} ${code}`),
        expected,
      );
    });
  }

  it("counts the rows of each key, also of one that is not imported", () => {
    const rows = Object.fromEntries(
      ["new", "old", "new"].map((name, index) => [`/registry/secrets/a/${index}`, sealed(name, json("v1"))]),
    );
    assert.deepEqual(
      censusOf(rows).keys.map(({ name, rows, decrypted }) => [name, rows, decrypted]),
      [
        ["new", 2, 2],
        ["old", 1, 0],
      ],
    );
  });

  it("keeps the UID of a Shoot that kube-apiserver serves as a custom resource", () => {
    const row = { key: Buffer.from("/registry/core.gardener.cloud/shoots/a/b"), value: json("core.gardener.cloud/v1") };
    assert.equal(censusOf({}).add(row).object.uid, "u");
  });

  it("tells a ShootState from one that is noise in part, cut short, or under another key", () => {
    const whole = `${JSON.stringify({ apiVersion: "core.gardener.cloud/v1beta1", spec: { a: "ä".repeat(99) } })}\n`;
    const decrypted = (plain, secret = key.secret) => {
      const census = new Census({ "gardener-apiserver": { key: { ...key, secret }, resources: [] } });
      const name = Buffer.from("/registry-gardener/core.gardener.cloud/shootstates/a/b");
      census.add({ key: name, value: sealed("new", plain) });
      return census.keys[0].decrypted;
    };
    const noisy = Buffer.from(whole).fill(Buffer.from([0xfe, 1]), 64, 80);
    assert.deepEqual(
      [whole, whole.trim(), noisy, whole.slice(0, -20)].map((plain) => decrypted(plain)),
      [1, 1, 0, 0],
    );
    assert.equal(decrypted(whole, randomBytes(32).toString("base64")), 0);
  });

  it("refuses the backup of the events' ETCD", () => {
    assert.deepEqual(
      censusOf({ "/registry/events/a/b": json("v1") })
        .findings()
        .map(({ code }) => code),
      ["backup-not-a-garden"],
    );
  });

  it("tells a row's resource by its key", () => {
    const places = [
      "/registry/services/specs/a/b",
      "/registry/namespaces/a.b",
      "/registry/example.org/services/a/b",
    ].map(placeOf);
    assert.deepEqual(
      places.map(({ resource, path }) => `${resource} ${path}`),
      ["services a/b", "namespaces a.b", "services.example.org a/b"],
    );
  });
});

describe("what the cut-over will meet", () => {
  const stored = (resource, path, json) =>
    foreseenOf({
      resource: `${resource}.gardener.cloud`,
      path,
      object: objectOf(Buffer.from(JSON.stringify({ apiVersion: "v1", metadata: { name: "any" }, ...json }))),
    });
  const helm = { ociRepository: { repository: "example.org/aws", tag: "v1" } };
  const resources = [{ kind: "Worker", type: "aws" }];
  const extension = (name) => ({
    metadata: { name },
    spec: { resources, deployment: { extension: { helm, values: { a: 1 } } } },
  });
  const registered = [
    ...stored("controllerregistrations.core", "aws", { spec: { resources } }),
    ...stored("controllerdeployments.core", "aws", { helm: { ...helm, values: { a: 1 } } }),
  ];
  const ahead = (foreseen, extensions = []) =>
    foresee({ foreseen, extensions, webhooks: [], hosts: ["api.example.org"] });

  it("has each ManagedSeed with its address", () => {
    const config = { gardenClientConnection: { gardenClusterAddress: "https://api.example.org:443" } };
    const { foresight } = ahead(
      stored("managedseeds.seedmanagement", "garden/eu", { spec: { shoot: { name: "host" }, gardenlet: { config } } }),
    );
    assert.deepEqual(foresight.managedSeeds, [{ name: "garden/eu", shoot: "host" }]);
    assert.deepEqual(foresight.gardenletAddresses, [
      { owner: "ManagedSeed garden/eu", host: "api.example.org", served: true },
    ]);
  });

  it("has a registration of an Extension's name, and warns of one that stands in its way", () => {
    const [same, other] = ["aws", "provider-aws"].map((name) => ahead(registered, [extension(name)]));
    assert.deepEqual([same.foresight.overwritten, same.findings], [[{ name: "aws", changes: [] }], []]);
    assert.deepEqual(
      [other.foresight.overwritten, other.findings.map(({ code }) => code)],
      [[], ["registration-rival"]],
    );
  });

  it("has the objects that the Garden would look for in the ETCD of events", () => {
    const resourcesToStoreInETCDEvents = [
      { group: "", resource: "configmaps" },
      { group: "coordination.k8s.io", resource: "leases" },
      { group: "", resource: "pods" },
    ];
    const garden = { spec: { virtualCluster: { kubernetes: { kubeAPIServer: { resourcesToStoreInETCDEvents } } } } };
    const findings = checkDiverted(
      garden,
      new Map([
        ["configmaps", 2],
        ["leases.coordination.k8s.io", 1],
      ]),
      ["configmaps"],
    );
    assert.deepEqual(
      findings.map(({ severity }) => severity),
      ["error", "warning"],
    );
  });
});

describe("shootwright rehearse, before any server runs", () => {
  const rehearse = (files, PATH) =>
    runCli(
      ["rehearse", "--landscape", offlineLandscape(legacyWith()), "--backup", scratchFolder(files)],
      {},
      { env: { PATH } },
    );
  const failingTools = () => {
    const script = "#!/bin/sh\necho 'its last words' >&2\nexit 1\n";
    const folder = scratchFolder({ etcd: script, etcdutl: script, "kube-apiserver": script });
    for (const name of readdirSync(folder)) chmodSync(path.join(folder, name), 0o755);
    return folder;
  };
  const faults = {
    "an empty folder": [{}, /it holds no snapshot \[backup-empty\]/],
    "a gap": [
      { "Full-0-4-1.gz": "", "Incr-7-8-2.gz": "" },
      /Incr-7-8-2\.gz: .*revisions 5 to 6 are missing \[backup-gap\]/,
    ],
    "an unknown compression": [{ "Full-0-4-1.zst": "" }, /compression \.zst is unknown \[backup-compression\]/],
    "a bad hash": [
      { "Full-0-4-1.gz": gzipSync(Buffer.alloc(544)) },
      /Full-0-4-1\.gz: the SHA-256 hash .*\[backup-hash\]/,
    ],
    "a program that fails": [
      { "Full-0-4-1": withHash("x") },
      /etcdutl: it could not restore Full-0-4-1\n +its last words/,
    ],
  };
  for (const [title, [files, message]] of Object.entries(faults)) {
    it(`tells ${title}`, async () => {
      const { status, stdout, stderr } = await rehearse(files, failingTools());
      assert.match(stderr, message);
      assert.deepEqual([status, stdout], [1, ""]);
    });
  }

  it("says how to get the programs", async () => {
    const { status, stderr } = await rehearse({ "Full-0-4-1": "" }, "");
    assert.equal(status, 1);
    assert.equal(stderr.match(/it is not on PATH \[tool-missing\]\n +fix: .*conda-forge/g).length, 3);
  });
});
