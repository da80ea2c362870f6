import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { kinds } from "../../cluster/kinds";
import { KubeClient } from "../../cluster/kube-client";
import { listAll } from "../../cluster/object-source";
import { startCluster } from "../../sandbox/cluster/cluster";
import { runCli, shootNamed, verdictsOf } from "../cli/run-cli";
import { kubeconfigWith } from "../support/least-rights";
import { scratchFolder } from "../support/scratch";
import { readVectors } from "../vectors/read-vectors";
import { refusal, startRelay } from "./faulty-relay";
import { furnish, ipv4, landscapeFiles, planted } from "./whole-landscape";

const landscape = ["--landscape", "landscape.json"];
const plan = (files, ...args) => runCli(["plan", ...landscape, "-o", "json", "--check", ...args], files);
const codes = (result, severity = "error") =>
  result.json().findings.flatMap((finding) => (finding.severity === severity ? finding.code : []));

/** A text, and all that is packed into it by base64 and gzip. */
function unpacked(text) {
  const inner = (text.match(/[\w+/]{16,}={0,2}/g) ?? []).map((word) => Buffer.from(word, "base64"));
  const plain = inner.map((bytes) =>
    String(bytes[0] === 0x1f && bytes[1] === 0x8b && bytes[2] === 8 ? gunzipSync(bytes) : bytes),
  );
  return [text, ...plain.flatMap(unpacked)];
}

describe("a landscape with every section, on a real API server", function () {
  this.timeout(120_000);
  const folder = scratchFolder();
  const saved = () => readFileSync(path.join(folder, "all.json"), "utf8");
  let cluster;
  let reader;

  before(async () => {
    cluster = await startCluster({ controllers: [], audit: true });
    await furnish(cluster);
    const jobs = ["owned-shoots", "moves", "credentials", "networks", "garden"];
    reader = await kubeconfigWith(cluster, "forecast", ...jobs.map((job) => `${job}-plan`));
    const { status, stderr } = await runCli(["snapshot", ...landscape, "--to", folder], landscapeFiles(reader));
    assert.deepEqual([status, stderr], [0, ""]);
  });
  after(() => cluster?.stop());

  describe("its snapshot", () => {
    /** The plan without a cluster, once it is seen to be that of an administrator on the cluster. */
    async function samePlan(edits, ...args) {
      const live = await plan(landscapeFiles(cluster.kubeconfig, edits), ...args);
      const offline = await plan(landscapeFiles("absent", edits), "--snapshot", folder, ...args);
      assert.deepEqual(offline, { ...live, json: offline.json });
      return offline;
    }

    it("takes only the roles for a plan, and writes nothing", async () => {
      const requests = await cluster.audit.requests();
      assert.deepEqual(
        requests.filter(({ status }) => status === 403),
        [],
      );
      assert.deepEqual([...new Set(requests.map(({ verb }) => verb))].sort(), ["get", "list"]);
    });

    it("holds no planted secret, however it was packed", async () => {
      const holding = (text) => unpacked(text).filter((each) => each.includes(planted));
      assert.deepEqual(holding(saved()), []);
      const records = await listAll(cluster.client, kinds.secret, { labels: { owner: "helm" } });
      assert.notEqual(holding(records[0].data.release).length, 0, "the search sees into a Helm record");
    });

    it("gives the cluster's plan for every section, as JSON and as text", async () => {
      const result = await samePlan({});
      assert.deepEqual(codes(result), []);
      const { credentials, networks, garden, shoots } = result.json();
      assert.deepEqual(
        credentials.map(({ action, keys }) => [action, ...keys]),
        [["none"], ["update", "providerSecretAccessKey"]],
      );
      assert.deepEqual([networks.length, garden.stage, shoots.length], [1, "ready", 3]);
      assert.ok(codes(result, "warning").includes("adoption-values-differ"));
      assert.match((await samePlan({}, "-o", "table", "--all")).stdout, /Helm release op: its 2 objects/);
    });

    it("serves an ordinary pull request", async () => {
      const result = await samePlan({
        "shop.json": { "spec.provider.workers.0.kubernetes.kubelet.kubeReserved.cpu": "100m" },
        "web.json": { "spec.provider.workers.0.machine.type": "m5.xlarge" },
        "garden.json": { "spec.virtualCluster.etcd.main.backup.secretRef.name": "other-backup" },
        "landscape.json": {
          gardenerVersion: "1.141.2",
          "networks.0.clusterNetwork": [...ipv4.clusterNetwork, { cidr: "fd01::/48", hostPrefix: 64 }],
          "networks.0.serviceNetwork": [...ipv4.serviceNetwork, "fd02::/112"],
        },
      });
      assert.equal(result.status, 2, result.stderr);
      for (const pool of ["shop/web", "web/cpu"])
        assert.ok(verdictsOf(result.json()).includes(`garden-dev/${pool} roll`));
    });

    it("refuses what the cluster would: a missing Secret, a fixed field, a shoot without its CAs", async () => {
      const backup = "spec.virtualCluster.etcd.main.backup";
      const result = await samePlan({
        "garden.json": { [`${backup}.secretRef.name`]: "typo", [`${backup}.bucketName`]: "other" },
        "landscape.json": { "seeds.0.shoots.2.owner": "stack" },
      });
      for (const code of ["garden-secret-missing", "garden-field-immutable", "ca-bundle-missing"])
        assert.ok(codes(result).includes(code), code);
    });

    it("asks for the approval that the cluster would, when nodes may be cut off", async () => {
      const result = await samePlan({ "shop.json": { "spec.networking.services": "100.72.0.0/13" } });
      assert.match(result.json().approvals.unapproved.join(), /cut-off/);
    });

    it("renders what the cluster does", async () => {
      const live = await runCli(["render", ...landscape], landscapeFiles(reader));
      const offline = await runCli(
        ["render", ...landscape, `--snapshot=all=${folder}/all.json`],
        landscapeFiles("absent"),
      );
      assert.match(live.stdout, /kind: OperatingSystemConfig/);
      assert.equal(offline.stdout, live.stdout);
    });

    it("says that it cannot judge a migration", async () => {
      const edits = {
        "landscape.json": { "clusters.old": { kubeconfig: "absent" }, "garden.migrateFrom": { cluster: "old" } },
      };
      const result = await plan(landscapeFiles("absent", edits), "--snapshot", folder);
      assert.deepEqual([codes(result), result.json().garden], [[], { stage: "unknown" }]);
      assert.ok(codes(result, "warning").includes("migration-not-judged"));
    });

    it("is not replaced when a read that the plan needs is refused", async () => {
      const before = saved();
      const files = landscapeFiles(await kubeconfigWith(cluster, "forecast"));
      const { status, stderr } = await runCli(["snapshot", ...landscape, "--to", folder], files);
      assert.deepEqual([status, readdirSync(folder), saved()], [1, ["all.json"], before]);
      assert.match(stderr, /status 403/);
    });
  });

  describe("the forecast's role", () => {
    it("is enough for a forecast and a seed's snapshot, which answers nothing else", async () => {
      const kubeconfig = await kubeconfigWith(cluster, "forecast");
      const file = path.join(scratchFolder(), "seed.json");
      const forecast = async (...args) => {
        const files = { "web.json": shootNamed("web", { machineType: "m5.xlarge" }) };
        return (
          await runCli(["forecast", "web.json", "--gardener-version=1.140.5", "-o", "json", ...args], files)
        ).json();
      };
      const wanted = await forecast("--kubeconfig", cluster.kubeconfig);
      assert.ok(verdictsOf(wanted).includes("garden-dev/web/cpu roll"));
      assert.deepEqual(await forecast("--kubeconfig", kubeconfig), wanted);
      assert.equal((await runCli(["snapshot", "--kubeconfig", kubeconfig, "--to", file])).status, 0);
      assert.deepEqual(await forecast("--live", file), wanted);
      const whole = await plan(landscapeFiles("absent"), "--snapshot", `all=${file}`);
      assert.deepEqual([...new Set(codes(whole))], ["snapshot-incomplete"]);
    });

    it("reads an extension's running release, which a snapshot keeps", async () => {
      const { live } = readVectors("providers").find(({ name }) => name === "aws/extension-upgrade-sev-snp/k8s-1.34");
      const name = "gardener-extension-provider-aws";
      const labels = { name };
      const containers = [{ name, image: "registry.example/provider-aws:v1.73.0" }];
      const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } };
      const shoot = { ...live.items[0], metadata: { name: "shoot--dev--on-aws" } };
      shoot.spec.shoot.metadata.name = "on-aws";
      await cluster.client.create(kinds.deployment, { metadata: { name, namespace: "default" }, spec });
      await cluster.client.create(kinds.cluster, shoot);
      try {
        const kubeconfig = await kubeconfigWith(cluster, "forecast");
        const file = path.join(scratchFolder(), "seed.json");
        assert.equal((await runCli(["snapshot", "--kubeconfig", kubeconfig, "--to", file])).status, 0);
        for (const source of [
          ["--kubeconfig", kubeconfig],
          ["--live", file],
        ]) {
          const forecast = await runCli(["forecast", ...source, "--extension", "aws=1.76.2", "-o", "json"]);
          const { verdict, reasons } = forecast.json().pools.find((pool) => pool.shoot === "garden-dev/on-aws");
          assert.deepEqual([verdict, reasons[0].before], ["roll", "1.73.0"]);
          const verified = await runCli(["verify", ...source, "-o", "json"]);
          assert.deepEqual([verified.json().findings, verified.json().counts.agrees > 0], [[], true]);
        }
      } finally {
        await cluster.client.delete(kinds.cluster, shoot.metadata);
        await cluster.client.delete(kinds.deployment, { name, namespace: "default" });
      }
    });

    it("reads no other secret", async () => {
      const client = await KubeClient.open("seed", { path: await kubeconfigWith(cluster, "forecast") });
      for (const query of [{}, { name: "cloudprovider" }])
        await assert.rejects(listAll(client, kinds.secret, query), /403/);
      client.close();
    });
  });

  describe("its plan, when the API server misbehaves", () => {
    const pages = new Map();
    const through = () => plan({ ...landscapeFiles("relay"), relay: relay.kubeconfig });
    let relay;
    let healthy;

    before(async () => {
      relay = await startRelay(cluster.kubeconfig);
      relay.fault = (read, isLaterPage) => void pages.set(`${read} ${isLaterPage}`, [read, isLaterPage]);
      healthy = await through();
      assert.deepEqual(codes(healthy), []);
      assert.ok([...pages.values()].some(([, isLaterPage]) => isLaterPage));
    });
    after(() => relay?.stop());

    const passing = {
      429: refusal(429),
      503: refusal(503),
      "a dropped connection": (response) => response.destroy(),
      "half an answer": (response) => response.writeHead(200).write('{"items":[', () => response.destroy()),
      "a delay": (_response, pass) => setTimeout(pass, 100),
    };

    it(`is the same after ${Object.keys(passing).join(", ")}, and 410 in the middle of each list`, async () => {
      for (const shift of [0, 2]) {
        const hit = new Set();
        relay.fault = (read, isLaterPage) => {
          if (hit.has(`${read} ${isLaterPage}`)) return undefined;
          hit.add(`${read} ${isLaterPage}`);
          return isLaterPage && shift === 0 ? refusal(410) : Object.values(passing)[(hit.size + shift) % 5];
        };
        assert.equal((await through()).stdout, healthy.stdout);
      }
    });

    const lasting = {
      401: refusal(401),
      403: refusal(403),
      409: refusal(409),
      "a proxy's 404": (response) => response.writeHead(404).end("<html>no route</html>"),
      "an empty object": (response) => response.end("{}"),
    };
    for (const [name, answer] of Object.entries(lasting)) {
      it(`names the read that got ${name}, whichever it is`, async () => {
        const borne = [];
        for (const [read, later] of pages.values()) {
          relay.fault = (each, isLaterPage) => each === read && isLaterPage === later && answer;
          const result = await through();
          const named = ({ code, message }) =>
            code === "cluster-unreadable" && message.includes(`GET ${read.split("?")[0]} `);
          if (result.status === 1 && result.json().findings.some(named)) continue;
          const added = codes(result, "warning").filter((code) => !codes(healthy, "warning").includes(code));
          borne.push(added.join() || read);
        }
        // Where no next release is named, nothing is lost without the one that runs.
        const release =
          "/apis/apps/v1/deployments?limit=2&fieldSelector=metadata.name%3Dgardener-extension-provider-aws";
        // What may not be listed for all owned shoots is asked for each.
        const forAllShoots = [
          "/apis/apps/v1/deployments?limit=2&fieldSelector=metadata.name%3Dkube-apiserver",
          "/apis/extensions.gardener.cloud/v1alpha1/operatingsystemconfigs?limit=2",
          ...["ca-bundle", "ca-kubelet-bundle", "ssh-keypair"].map(
            (label) => `/api/v1/secrets?limit=2&labelSelector=name%3D${label}`,
          ),
        ];
        const forbidden = [release, ...forAllShoots, "machines-not-readable"];
        // Discovery confirms that this server has no such kinds.
        const unserved = [
          "/apis/config.openshift.io/v1/infrastructures/cluster",
          "/apis/operator.openshift.io/v1/networks/cluster",
        ];
        const expected = { 403: forbidden, "a proxy's 404": unserved }[name] ?? [];
        assert.deepEqual(borne.sort(), expected.sort());
      });
    }

    it("reports each section, and decides nothing, once the server has gone", async () => {
      relay.stop();
      const result = await through();
      const { pools, credentials, networks, garden, findings } = result.json();
      assert.deepEqual([result.status, pools, credentials, networks, garden], [1, [], [], [], null]);
      assert.deepEqual(codes(result), Array(4).fill("cluster-unreadable"));
      for (const { message } of findings) assert.match(message, /ECONNREFUSED.*can be reached/);
    });
  });
});
