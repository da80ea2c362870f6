import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { defineKind, kinds } from "../../cluster/kinds";
import { Census } from "../../features/migration/plan/rehearsal/census";
import { EtcdClient } from "../../features/migration/rehearsal/etcd-client";
import { startCluster } from "../../sandbox/cluster/cluster";
import { installCrds, minimalCrd, readManifests } from "../../sandbox/cluster/crds";
import { ensureBuild } from "../../sandbox/ensure-build";
import { eventually } from "../../sandbox/eventually";
import { checkout } from "../../sandbox/folders";
import { patiently } from "../../sandbox/garden/furnisher";
import { startGarden } from "../../sandbox/garden/garden";
import { applyAs } from "../../sandbox/garden/kinds";
import { writeDelta } from "../../sandbox/migration/backup-files";
import {
  createEncryptionKey,
  encryptionConfiguration,
  legacyIssuer,
  secret,
} from "../../sandbox/migration/legacy-objects";
import { offlineLandscape, toolFlags } from "../../sandbox/migration/offline-landscape";
import { takeSnapshot } from "../../sandbox/migration/snapshot-store";
import { startProcess } from "../../sandbox/processes";
import { findTool } from "../../sandbox/tools/find-tool";
import { scratchFolder } from "../support/scratch";
import { legacy, legacyWith } from "./legacy-case";

const core = "core.gardener.cloud";
const object = (apiVersion, kind, name, more = {}) => {
  const [last, namespace] = name.split("/").reverse();
  return { apiVersion, kind, metadata: { name: last, namespace }, ...more };
};

function encryptionFlag(resources, ...providers) {
  const entries = resources.map((each, index) => ({
    resources: each,
    providers: [providers[index], { identity: {} }],
  }));
  const text = JSON.stringify({
    apiVersion: "apiserver.config.k8s.io/v1",
    kind: "EncryptionConfiguration",
    resources: entries,
  });
  return `--encryption-provider-config=${path.join(scratchFolder({ "config.json": text }), "config.json")}`;
}

/** The real events since a revision, from etcd's own client. */
async function eventsSince(etcd, revision) {
  const [program, env] = [await findTool("etcdctl"), { ETCDCTL_API: "3" }];
  const run = (...args) => startProcess(program, [`--endpoints=${etcd.url}`, ...args, "-w", "json"], { env });
  const last = JSON.parse((await run("put", "mark", "end").done).stdout).header.revision;
  const watch = run("watch", "--prefix", "", `--rev=${revision + 1}`);
  const events = () =>
    watch
      .output()
      .split("\n")
      .slice(0, -1)
      .flatMap((line) => JSON.parse(line).Events);
  await eventually("the events", () => events().some(({ kv }) => kv.mod_revision === last));
  await watch.kill();
  return events();
}

describe("shootwright rehearse, on a backup of a garden with the real gardener-apiserver", () => {
  const backup = scratchFolder();
  const secretValue = "a value that no report may show";
  let connections = 0;
  const listener = createServer((socket) => {
    connections++;
    socket.destroy();
  });
  const [converted, plain] = ["Widget", "Gadget"].map((kind) => minimalCrd(defineKind("example.org/v1", kind)));
  let secrets;

  before(async () => {
    await ensureBuild();
    const { keys } = legacy();
    const ownKinds = ["controllerdeployments", "controllerregistrations", "internalsecrets", "shootstates"];
    const garden = await startGarden({
      authority: keys.ca,
      serviceAccountKey: keys.serviceAccountKey,
      flags: [
        `--service-account-issuer=${legacyIssuer}`,
        encryptionFlag([["secrets"]], { aescbc: { keys: [keys.kubeEncryption] } }),
      ],
      gardener: {
        flags: [
          "--cluster-identity=legacy-example",
          encryptionFlag([ownKinds.map((each) => `${each}.${core}`)], { aescbc: { keys: [keys.gardenerEncryption] } }),
        ],
      },
    });
    try {
      await once(listener.listen(0, "127.0.0.1"), "listening");
      const apply = async (...objects) => {
        for (const each of objects) await patiently(() => applyAs(garden.client, "test", each));
      };
      const [profile, shop] = ["cloudprofile.yaml", "shoots/shop.yaml"].flatMap((name) =>
        readManifests(path.join(checkout, "landscapes/dev", name)),
      );
      await garden.apply([profile, shop, { ...shop, metadata: { ...shop.metadata, name: "other" } }]);
      await apply(
        object("v1", "ServiceAccount", "default/default"),
        object("v1", "Secret", "default/gone"),
        object(`${core}/v1beta1`, "InternalSecret", "default/early", { stringData: { key: secretValue } }),
      );
      const { lastRevision } = JSON.parse(await takeSnapshot(garden.etcd, backup, false));
      await garden.client.delete(kinds.secret, { namespace: "default", name: "gone" });
      await installCrds(garden.client, [converted, plain]);
      await apply(...laterObjects(listener.address().port));
      secrets = (await garden.client.request("GET", "/api/v1/secrets")).items.length;
      writeDelta(backup, await eventsSince(garden.etcd, lastRevision));
    } finally {
      await garden.stop();
    }
  });

  after(() => listener.close());

  /** They are in the delta alone. The last three would each make a kube-apiserver dial `port`. */
  function laterObjects(port) {
    const url = `https://127.0.0.1:${port}/secret-path`;
    const conversion = { strategy: "Webhook", webhook: { clientConfig: { url }, conversionReviewVersions: ["v1"] } };
    const [version] = converted.spec.versions;
    const gardenlet = {
      apiVersion: "gardenlet.config.gardener.cloud/v1alpha1",
      kind: "GardenletConfiguration",
      gardenClientConnection: { gardenClusterAddress: "https://old.example.org" },
    };
    const helm = {
      ociRepository: { ref: "registry.example.org/charts/provider-local:v0.9.0" },
      values: { token: secretValue },
    };
    return [
      object(`${core}/v1beta1`, "InternalSecret", "default/late", { stringData: { key: secretValue } }),
      object(`${core}/v1beta1`, "ShootState", "default/shop", { spec: {} }),
      object(`${core}/v1`, "ControllerDeployment", "provider-local", { helm }),
      object("v1", "Secret", "garden/zz", { stringData: { b: secretValue, 10: "", 9: "x" } }),
      object("seedmanagement.gardener.cloud/v1alpha1", "Gardenlet", "garden/soil", {
        spec: {
          deployment: { helm: { ociRepository: { ref: "registry.example.org/gardenlet:v1" } } },
          config: { ...gardenlet, seedConfig },
        },
      }),
      object("v1", "Service", "default/outside", { spec: { type: "ExternalName", externalName: "localhost" } }),
      object("example.org/v1", "Gadget", "default/one"),
      object("example.org/v1", "Widget", "default/one"),
      {
        ...converted,
        spec: { ...converted.spec, conversion, versions: [{ ...version, name: "v2", storage: false }, version] },
      },
      object("apiregistration.k8s.io/v1", "APIService", "v1.outside.example.org", {
        spec: {
          group: "outside.example.org",
          version: "v1",
          groupPriorityMinimum: 100,
          versionPriority: 100,
          insecureSkipTLSVerify: true,
          service: { namespace: "default", name: "outside", port },
        },
      }),
      object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "provider", {
        webhooks: [
          {
            name: "all.example.org",
            clientConfig: { url },
            admissionReviewVersions: ["v1"],
            sideEffects: "None",
            rules: [{ operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"] }],
          },
        ],
      }),
    ];
  }

  const seedConfig = {
    spec: {
      provider: { type: "local", region: "north" },
      networks: { pods: "10.1.0.0/16", services: "10.2.0.0/16" },
      ingress: { domain: "ingress.example.org", controller: { kind: "nginx" } },
      dns: {
        provider: {
          type: "local",
          credentialsRef: { apiVersion: "v1", kind: "Secret", namespace: "garden", name: "zz" },
        },
        internal: {
          type: "local",
          domain: "internal.example.org",
          credentialsRef: { apiVersion: "v1", kind: "Secret", namespace: "garden", name: "zz" },
        },
      },
    },
  };

  async function start(landscape, ...more) {
    const temporary = scratchFolder();
    const args = ["rehearse", "--landscape", landscape, "--backup", backup, ...(await toolFlags()), ...more];
    const run = startProcess(process.execPath, [path.join(checkout, "bin/shootwright.js"), ...args], {
      env: { TMPDIR: temporary, ETCD_NAME: "ambient" },
    });
    return { run, left: () => readdirSync(temporary).filter((name) => name.startsWith("shootwright")), temporary };
  }

  async function rehearse(landscape, ...more) {
    const { run, left } = await start(landscape, ...more);
    const result = await run.done;
    assert.deepEqual(left(), []);
    const { kubeEncryption, gardenerEncryption } = legacy().keys;
    for (const text of [
      secretValue,
      btoa(secretValue),
      "secret-path",
      "PRIVATE KEY",
      kubeEncryption.secret,
      gardenerEncryption.secret,
    ])
      assert.ok(!result.output.includes(text), text);
    return result;
  }

  const withKey = (name, file, resource, key) => ({
    [`Secret/${name}`]: secret(name, { [file]: encryptionConfiguration(resource, key) }),
  });

  it("passes, counts what is there, and dials nothing", async () => {
    connections = 0;
    const { status, stdout, output } = await rehearse(offlineLandscape(legacyWith()), "--output", "json");
    assert.equal(status, 0, output);
    const { objects, keys, cutOver, verification, backup: facts, findings } = JSON.parse(stdout);
    assert.equal(connections, 0);
    assert.deepEqual(
      [`shoots.${core}`, `internalsecrets.${core}`, `shootstates.${core}`, "secrets", "widgets.example.org"].map(
        (each) => objects[each],
      ),
      [2, 2, 1, secrets, 1],
    );
    const ownRows = 4 + objects[`controllerregistrations.${core}`];
    assert.deepEqual(keys.map(({ server, name, rows, decrypted }) => [server, name, rows, decrypted]).sort(), [
      ["gardener-apiserver", "key-2022", ownRows, ownRows],
      ["kube-apiserver", "key-2021", secrets, secrets],
    ]);
    const report = verification.report.join("\n");
    assert.match(report, /ok +a token from the legacy garden: accepted/);
    assert.match(report, /ok +Secret .*: decrypts to the same data/);
    assert.match(report, /ok +gadgets.example.org: 1 of 1 with the same UID/);
    assert.deepEqual([facts.deltas, facts.ageSeconds < 600], [1, true]);
    assert.deepEqual(
      cutOver.webhooks.map(({ name }) => name),
      ["all.example.org"],
    );
    assert.deepEqual(cutOver.gardenletAddresses, [
      { owner: "Gardenlet garden/soil", host: "old.example.org", served: false },
    ]);
    assert.match(
      cutOver.overwritten[0].changes.join(),
      /from \S+:v0\.9\.0 to \S+:v1\.0\.0,the values change under token$/,
    );
    assert.ok(findings.some(({ code }) => code === "webhook-blocks-garden"));
  });

  it("fails when the two servers' keys are swapped under their own names", async () => {
    const { kubeEncryption: kube, gardenerEncryption: gardener } = legacy().keys;
    const swapped = legacyWith({
      ...withKey("garden-kube-apiserver-encryption", "config.yaml", "secrets", { ...kube, secret: gardener.secret }),
      ...withKey("gardener-apiserver-encryption-config", "encryption-config.yaml", `shootstates.${core}`, {
        ...gardener,
        secret: kube.secret,
      }),
    });
    const { status, stdout, stderr } = await rehearse(offlineLandscape(swapped));
    assert.equal(status, 1);
    assert.match(
      stderr,
      new RegExp(
        `key-2021 of kube-apiserver: .* does not decrypt ${secrets} of its ${secrets} rows.*\\[row-key-wrong\\]`,
      ),
    );
    assert.match(stderr, /key-2022 of gardener-apiserver: .*\/registry-gardener\/.*\[row-key-wrong\]/);
    assert.match(stdout, /The verification was not run\.\n\nThe rehearsal FAILED\.\n$/);
  });

  it("fails when the real server refuses the old token", async () => {
    const landscape = offlineLandscape(legacyWith());
    const file = path.join(path.dirname(landscape), "garden.yaml");
    const text = readFileSync(file, "utf8").replace(/acceptedIssuers: .*/, "acceptedIssuers: []");
    writeFileSync(file, text);
    const { status, stdout, stderr } = await rehearse(landscape);
    assert.equal(status, 1);
    assert.match(stdout, /ok +the old client certificate.*\n +FAILED +a token from the legacy garden: .* 401/);
    assert.match(stderr, /garden\.yaml:\d+.*\[token-issuer\]/);
  });

  it("leaves no folder and no server after Ctrl-C", async () => {
    const { run, left, temporary } = await start(offlineLandscape(legacyWith()));
    const children = () => readFileSync(`/proc/${run.pid}/task/${run.pid}/children`, "utf8").trim().split(" ");
    await eventually("kube-apiserver's files", () =>
      left().some((name) => existsSync(path.join(temporary, name, "egress.json"))),
    );
    const inFolder = (pid) => readlinkSync(`/proc/${pid}/cwd`).startsWith(temporary);
    const servers = await eventually(
      "both servers",
      () => children().filter(inFolder).length === 2 && children().filter(inFolder),
    );
    const { status, stdout } = await run.kill("SIGINT");
    assert.deepEqual([status, stdout, left()], [null, "", []]);
    assert.deepEqual(
      servers.filter((pid) => existsSync(`/proc/${pid}`)),
      [],
    );
  });
});

describe("the rows of the other encryption providers, as kube-apiserver writes them", () => {
  it("are decrypted with their key, and with no other", async () => {
    const [key, other] = [createEncryptionKey("one"), createEncryptionKey("one")];
    const flag = encryptionFlag(
      [["secrets"], ["limitranges"]],
      { secretbox: { keys: [key] } },
      { aesgcm: { keys: [key] } },
    );
    const cluster = await startCluster({ crds: false, controllers: [], flags: [flag] });
    const etcd = new EtcdClient({ host: "127.0.0.1", port: cluster.etcd.port });
    const rows = [];
    try {
      for (const kind of ["Secret", "LimitRange"])
        await applyAs(cluster.client, "test", object("v1", kind, "kube-system/one"));
      for await (const page of etcd.rows(await etcd.revision())) rows.push(...page);
    } finally {
      etcd.close();
      await cluster.stop();
    }
    const decrypted = (provider, given) => {
      const census = new Census({
        "kube-apiserver": { key: { provider, ...given }, resources: ["secrets", "limitranges"] },
      });
      for (const row of rows) census.add(row);
      assert.ok(!census.findings().some(({ code }) => code === "row-unreadable"));
      return census.keys.map((count) => `${count.provider} ${count.decrypted}/${count.rows}`);
    };
    assert.deepEqual(decrypted("aesgcm", key), ["aesgcm 1/1", "secretbox 0/1"]);
    assert.deepEqual(decrypted("secretbox", key), ["aesgcm 0/1", "secretbox 1/1"]);
    for (const provider of ["aesgcm", "secretbox"])
      assert.deepEqual(decrypted(provider, other), ["aesgcm 0/1", "secretbox 0/1"]);
  });
});
