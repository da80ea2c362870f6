import assert from "node:assert/strict";
import { secret } from "../../sandbox/migration/legacy-objects";
import { edited } from "../garden/garden-case";
import { legacyWith, planMigration } from "./legacy-case";

const backup = "spec.virtualCluster.etcd.main.backup";
const sidecar = "spec.template.spec.containers.1";
const keysOf = (names) => Object.fromEntries(names.split(" ").map((name) => [name, "it"]));

const inBucket = (name) => ({ garden: { [`${backup}.bucketName`]: name } });
const into = (provider, data) => ({
  garden: { [`${backup}.provider`]: provider },
  runtime: [secret("etcd-backup", data)],
});

/** Legacy ETCD and its neighbour back up to GCS, under these prefixes. */
function fromCloud(data, own, neighbours) {
  const etcd = legacyWith().find(({ kind }) => kind === "StatefulSet");
  const under = (name, prefix) =>
    edited(etcd, {
      "metadata.name": name,
      [`${sidecar}.args`]: ["--storage-provider=GCS", `--store-prefix=${prefix}`],
    });
  const changes = {
    "StatefulSet/etcd-main": under("etcd-main", own),
    ...(neighbours && { events: under("etcd-events", neighbours) }),
    credentials: secret("old-bucket", data),
  };
  return { changes, from: { jobs: { backupSecret: "old-bucket" } } };
}

const gcs = { "serviceaccount.json": "{}" };
// printf garden-etcd | sha256sum, as provider-azure names it.
const account = "bkpca053bcf2605bfd";

describe("the migration's preflight of the two buckets", () => {
  const mistakes = [
    ["a folder that ends in v1", () => inBucket("garden/dev1"), "target-backup", /"v1\/" in garden\/dev1\//],
    // The operator's prefix begins with a slash for the first two.
    ...["garden/", "garden//dev", "/garden", "s3://garden", "garden/../legacy-etcd"].map((name) => [
      `the bucket name ${name}`,
      () => inBucket(name),
      "target-backup",
      /Write BUCKET or BUCKET\/FOLDER/,
    ]),
    [
      "AWS keys without a region",
      () => into("aws", keysOf("accessKeyID secretAccessKey")),
      "backup-credentials",
      /lacks region,/,
    ],
    [
      "an Azure service principal alone",
      () => into("azure", keysOf("clientID clientSecret subscriptionID tenantID")),
      "backup-credentials",
      new RegExp(`lacks storageAccount and storageKey.*${account}`),
    ],
    [
      "the keys of another Azure account",
      () => into("azure", keysOf("storageAccount storageKey")),
      "backup-credentials",
      new RegExp(`would start empty.*${account}`),
    ],
    [
      "Alibaba keys without an endpoint",
      () => into("alicloud", keysOf("accessKeyID accessKeySecret")),
      "backup-credentials",
      /lacks storageEndpoint,/,
    ],
    ["a legacy prefix that ends in v1", () => fromCloud(gcs, "dev1"), "legacy-backup", /"v1\/"/],
    ["a legacy key under another name", () => fromCloud({ "key.json": "{}" }, "etcd"), "backup-credentials", /json/],
    ["a sibling prefix", () => fromCloud(gcs, "etcd", "etcd-events"), "backup-prefix-shared", /of etcd-events/],
  ];
  for (const [what, plant, code, text] of mistakes) {
    it(`refuses ${what}`, async () => {
      const { errors, findings } = await planMigration(plant());
      const { message, fix } = findings.find((each) => each.code === code) ?? {};
      assert.deepEqual(errors, [code]);
      assert.match(`${message} ${fix}`, text);
    });
  }

  const sound = {
    "v1 within a folder's name": () => inBucket("garden/dev10"),
    "a slash after a folder, which the operator drops": () => inBucket("garden/eu/prod/"),
    "AWS keys with a region": () => into("aws", keysOf("accessKeyID secretAccessKey region")),
    "an AWS role": () => into("aws", keysOf("roleARN token region")),
    "the account that the Azure extension uses": () => into("azure", { storageAccount: account, storageKey: "it" }),
    "a neighbour whose prefix begins otherwise": () => fromCloud(gcs, "etcd-main", "etcd-events"),
  };
  for (const [what, plant] of Object.entries(sound)) {
    it(`accepts ${what}`, async () => assert.deepEqual((await planMigration(plant())).errors, []));
  }

  it("judges a Secret that the stack has yet to write, by the landscape file or by the Garden's", async () => {
    const garden = { [`${backup}.provider`]: "gcp" };
    const errors = async (declared) => (await planMigration({ garden, declared })).errors;
    const configured = (key) => ({ secrets: { "etcd-backup": { [key]: { secretConfig: "it" } } } });
    assert.deepEqual(await errors(configured("key.json")), ["backup-credentials"]);
    assert.deepEqual(await errors(configured("serviceaccount.json")), []);
    assert.deepEqual(await errors({ companions: [secret("etcd-backup", { key: "" })] }), ["backup-credentials"]);
  });
});
