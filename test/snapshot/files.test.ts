import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { kinds } from "../../cluster/kinds";
import { listAll } from "../../cluster/object-source";
import { parseSnapshot } from "../../cluster/snapshot-source";
import { readSeed } from "../../features/forecast/read/read-seed";
import { readHostFamilies } from "../../features/networks/read/read-host-families";
import { Recorder } from "../../planner/snapshot/recorder";
import { redactor } from "../../planner/snapshot/redact";
import { Tokens } from "../../planner/snapshot/tokens";
import { writeSnapshot } from "../../planner/snapshot/write-snapshot";
import { listOf, liveShoot, runCli } from "../cli/run-cli";
import { scratchFolder } from "../support/scratch";

const sourceOf = (items) => parseSnapshot(JSON.stringify(listOf(items)), "file").value;
const secret = (name, labels, texts, namespace = "a") => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { namespace, name, labels },
  data: Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, btoa(text)])),
});

async function taken(objects, read, hoursAgo = 0) {
  const recorder = new Recorder(sourceOf(objects), redactor(new Tokens()));
  await read(recorder);
  return recorder.items("eu", new Date(Date.now() - hoursAgo * 3_600_000));
}

describe("what a snapshot keeps", () => {
  const texts = (object, tokens = new Tokens()) => Object.values(redactor(tokens)(object).data).map(atob);

  it("gives equal values equal tokens, within one run only, and keeps empty ones empty", () => {
    const values = secret("s", {}, { a: "one", b: "one", c: "two", empty: "", blank: " \n" });
    const [a, b, c, ...rest] = texts(values);
    assert.match(a, /^withheld:[0-9a-f]{24}$/);
    assert.deepEqual([a === b, a === c, a === texts(values)[0], rest], [true, false, false, ["", " \n"]]);
  });

  it("keeps a CA bundle, but not one with a key in it, nor that entry of another secret", () => {
    const bundle = (name, text) => texts(secret("s", { name }, { "bundle.crt": text }))[0];
    assert.equal(bundle("ca-bundle", "certificate"), "certificate");
    assert.match(bundle("ca-bundle", "certificate\n-----BEGIN RSA PRIVATE KEY-----"), /^withheld:/);
    assert.match(bundle("other", "certificate"), /^withheld:/);
  });

  it("keeps how far a migration is, without the fingerprints of its keys", () => {
    const record = {
      version: 1,
      cutOver: { minor: "1.140", fingerprints: { ca: "abc" } },
      verified: { report: ["x"] },
    };
    const map = {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: "m" },
      data: { record: JSON.stringify(record), other: "x" },
    };
    const { data } = redactor(new Tokens())(map);
    const { cutOver, verified } = JSON.parse(data.record);
    assert.deepEqual([Object.keys(data), cutOver.minor, verified.report], [["record"], "1.140", []]);
    assert.match(cutOver.fingerprints.ca, /^withheld:/);
  });

  it("keeps every kubelet setting, since the forecast compares also those that it does not know", () => {
    const [cluster] = liveShoot("shop");
    cluster.spec.shoot.spec.kubernetes.kubelet.ofTomorrow = { on: true };
    assert.deepEqual(redactor(new Tokens())(cluster).spec.shoot.spec, cluster.spec.shoot.spec);
  });

  it("keeps the pod ranges by which a Node without an address is judged", async () => {
    const node = { apiVersion: "v1", kind: "Node", metadata: { name: "n" }, spec: { podCIDRs: ["10.128.0.0/24"] } };
    const { nodes } = await readHostFamilies(sourceOf(await taken([node], readHostFamilies)));
    assert.deepEqual(nodes, [{ name: "n", families: ["IPv4"] }]);
  });

  it("refuses a kind that it has no rule for", () => {
    assert.throws(
      () => redactor(new Tokens())({ apiVersion: "v1", kind: "Other", metadata: { name: "o" } }),
      /no rule/,
    );
  });

  it("answers what was asked and anything narrower, and calls nothing else absent", async () => {
    const objects = [secret("s", { a: "1", b: "2" }, {}), secret("t", {}, {}), secret("u", { a: "1" }, {}, "b")];
    const snapshot = sourceOf(
      await taken(objects, (source) => listAll(source, kinds.secret, { namespace: "a", labels: { a: true } })),
    );
    const names = async (query) => (await listAll(snapshot, kinds.secret, query)).map(({ metadata }) => metadata.name);
    assert.deepEqual(await names({ namespace: "a", labels: { a: "1", b: "2" } }), ["s"]);
    assert.deepEqual(await names({ namespace: "a", labels: { a: "3" } }), []);
    for (const query of [{ namespace: "a" }, { labels: { a: "1" } }, { namespace: "b", labels: { a: "1" } }])
      await assert.rejects(names(query), /snapshot-incomplete/);
    await assert.rejects(
      snapshot.get(kinds.secret, { namespace: "a", name: "t" }),
      /did not read Secret t in namespace a/,
    );
    await assert.rejects(listAll(snapshot, kinds.worker, { ifServed: true }), /Take it again/);
  });

  it("leaves the old file, and no other, when a write fails midway or the file is no snapshot", () => {
    const files = { "eu.json": '{"kind":"Snapshot"}', "landscape.json": '{"kind":"Landscape"}' };
    const folder = scratchFolder(files);
    assert.throws(() => writeSnapshot(path.join(folder, "eu.json"), [{}, { unwritable: 1n }]), /BigInt/);
    assert.throws(() => writeSnapshot(path.join(folder, "landscape.json"), [{}]), /is not a snapshot/);
    const left = readdirSync(folder).map((name) => [name, readFileSync(path.join(folder, name), "utf8")]);
    assert.deepEqual(left, Object.entries(files));
  });
});

describe("a snapshot in a cluster's place", () => {
  const read = (source) => Promise.all([readSeed(source), listAll(source, kinds.operatingSystemConfig)]);
  const aged = async (hours) => listOf(await taken(liveShoot("shop"), read, hours));
  const landscape = {
    apiVersion: "shootwright/v1",
    kind: "Landscape",
    gardenerVersion: "1.119.2",
    clusters: { eu: { kubeconfig: "absent" } },
    seeds: [{ cluster: "eu" }],
  };
  async function outcome(snapshot, line) {
    const result = await runCli([...line.split(" "), "-o", "json"], {
      "in/l.json": landscape,
      "saved/eu.json": snapshot,
    });
    const found = result.json().findings.filter(({ severity }) => severity !== "info");
    return [result.status, ...found.map(({ severity, code }) => `${severity} ${code}`)].join(" ");
  }

  for (const line of [
    "forecast --live saved/eu.json",
    "plan --landscape in/l.json --snapshot saved",
    "forecast --landscape in/l.json --snapshot eu=saved/eu.json",
  ]) {
    it(`is refused by --check after a day: ${line}`, async () => {
      assert.equal(await outcome(await aged(23), `${line} --check`), "0");
      assert.equal(await outcome(await aged(25), `${line} --check`), "1 error snapshot-too-old");
      assert.equal(await outcome(await aged(25), line), "0 warning snapshot-too-old");
      assert.equal(await outcome(await aged(25), `${line} --check --max-snapshot-age 2d`), "0");
      assert.equal(await outcome(await aged(1), `${line} --check --max-snapshot-age 30m`), "1 error snapshot-too-old");
    });
  }

  it("is refused with a date in the future or in another format, and what kubectl printed is not", async () => {
    const line = "forecast --live saved/eu.json --check";
    assert.equal(await outcome(await aged(-2), line), "1 error snapshot-too-old");
    const newer = await aged(0);
    newer.items[0].apiVersion = "shootwright/v2";
    assert.equal(await outcome(newer, line), "1 error invalid-value");
    assert.equal(await outcome(listOf(liveShoot("shop")), line), "0");
  });

  it("never falls back on the cluster when it is misnamed or missing", async () => {
    const plan = async (flags) => outcome(await aged(0), `plan --landscape in/l.json --snapshot ${flags}`);
    for (const flags of ["us=saved/eu.json", "saved/eu.json", "nowhere", "saved --snapshot in", "eu=a --snapshot eu=b"])
      assert.equal(await plan(flags), "1 error snapshot-misnamed", flags);
    assert.equal(await plan("in"), "1 error file-unreadable");
  });

  it("is not taken from a file, which would give it today's date", async () => {
    const files = {
      "l.json": { ...landscape, clusters: { eu: { snapshot: "eu.json" } } },
      "eu.json": listOf(liveShoot("shop")),
    };
    const { status, stderr } = await runCli(["snapshot", "--landscape", "l.json", "--to", "out"], files);
    assert.deepEqual([status, /nothing-to-save/.test(stderr)], [1, true]);
  });
});
