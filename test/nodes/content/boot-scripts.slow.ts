import assert from "node:assert/strict";
import { once } from "node:events";
import { statSync } from "node:fs";
import { createServer } from "node:https";
import { createAuthority, issueCertificate } from "../../../sandbox/cluster/certificates";
import { pem, render } from "./example-pool";
import { scratchNode } from "./scratch-node";

const AGENT = "/var/lib/gardener-node-agent";
const DOWNLOADER = "/var/lib/cloud-config-downloader";
const OLD = { gardener: "1.50.2", kubernetes: "1.23.6", key: "cloud-config-cpu-b3bcf" };
const base64 = (text) => Buffer.from(text).toString("base64");
const withoutTemporary = (calls) => calls.map((call) => call.replace(/\/tmp\/tmp\.\w+/, "MOUNT"));

describe("the scripts with which a node boots", () => {
  /** Stands in for a shoot's API server: the objects of kube-system, and the requests for them. */
  const api = { objects: {}, requests: [], url: "", ca: "" };
  let server;

  before(async () => {
    const authority = createAuthority({ commonName: "cluster" });
    const { certificate: cert, key } = issueCertificate(authority, { commonName: "api", hosts: ["127.0.0.1"] });
    server = createServer({ cert, key }, ({ url, headers }, response) => {
      const name = url.replace("/api/v1/namespaces/kube-system/", "");
      const partial = headers.accept.includes("PartialObjectMetadata");
      const object = api.objects[name];
      api.requests.push(`${headers.authorization} ${name}${partial ? " metadata" : ""}`);
      response
        .writeHead(object ? 200 : 404)
        .end(JSON.stringify(partial ? { metadata: object?.metadata } : object, null, 2));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    Object.assign(api, { url: `https://127.0.0.1:${server.address().port}`, ca: authority.certificate });
  });
  beforeEach(() => Object.assign(api, { objects: {}, requests: [] }));
  after(() => server.close());

  const facts = () => ({ apiServerUrl: api.url, clusterCa: { secretName: "ca", bundle: api.ca } });

  describe("init.sh", () => {
    const image = "europe-docker.pkg.dev/gardener-project/releases/gardener/node-agent:v1.149.3";

    function newMachine({ version = "v1.7.27", folder = ".", pull = "true", settings = undefined } = {}) {
      const node = scratchNode(render({ gardener: "1.149.3", settings, facts: facts() }).provision);
      node.write(`/var/image/${folder}/gardener-node-agent`, node.recorder("agent"), 0o755);
      node.fake(
        "ctr",
        `case "$1 $2" in
          "--version ") echo "ctr github.com/containerd/containerd ${version}" ;;
          "images pull") ${pull} ;;
          "images mount") cp -r /var/image/. "$4" ;;
          "images unmount") rm -r "$3" ;;
        esac`,
      );
      return node;
    }

    for (const [version, folder, flag] of [
      ["v1.7.27", ".", ""],
      ["1.6.20~ds1", ".", ""],
      ["v2.1.4", "ko-app", " --skip-metadata"],
    ]) {
      it(`installs and starts the agent with containerd ${version}`, async () => {
        const { status, calls, output } = await newMachine({ version, folder }).run(`${AGENT}/init.sh`);
        assert.equal(status, 0, output);
        assert.deepEqual(withoutTemporary(calls).slice(1), [
          `ctr images pull --hosts-dir /etc/containerd/certs.d${flag} ${image}`,
          `ctr images mount ${image} MOUNT`,
          "ctr images unmount MOUNT",
          `agent bootstrap --config-dir=${AGENT}`,
        ]);
      });
    }

    it("fails, so that systemd tries again, and leaves nothing mounted", async () => {
      const unreachable = await newMachine({ pull: "false" }).run(`${AGENT}/init.sh`);
      assert.deepEqual([unreachable.status, unreachable.calls.length], [1, 2]);
      const wrongImage = await newMachine({ folder: "elsewhere" }).run(`${AGENT}/init.sh`);
      assert.deepEqual([wrongImage.status, withoutTemporary(wrongImage.calls).at(-1)], [1, "ctr images unmount MOUNT"]);
    });

    it("trusts the registry's CA before it pulls, and does not pull without it", async () => {
      const node = newMachine({ settings: { registryCABundle: pem("REGISTRY") } });
      node.write(`${AGENT}/credentials/bootstrap-token`, "abc.def");
      node.allow("curl");
      node.fake("systemctl");
      node.fake("/usr/sbin/update-ca-certificates");
      const missing = await node.run(`${AGENT}/init.sh`);
      assert.deepEqual([missing.status, missing.calls], [1, []]);

      api.objects["configmaps/registry-ca-bundle"] = { data: { "bundle.crt": base64(pem("REGISTRY")) } };
      const { status, calls, output } = await node.run(`${AGENT}/init.sh`);
      assert.equal(status, 0, output);
      assert.deepEqual(calls.slice(0, 3), [
        "update-ca-certificates --fresh",
        "systemctl restart containerd",
        "ctr --version",
      ]);
      assert.equal(api.requests.at(-1), "Bearer abc.def configmaps/registry-ca-bundle");
      assert.equal(node.read("/etc/pki/trust/anchors/registry-ca.pem"), pem("REGISTRY"));
    });
  });

  describe("the downloader", () => {
    const SECRET = `secrets/${OLD.key}`;
    const download = (node) => node.run(`${DOWNLOADER}/download-cloud-config.sh`);

    function publish(node, name) {
      api.objects["secrets/cloud-config-downloader"] = { data: { token: base64("own-token") } };
      const metadata = { annotations: { "checksum/data-script": `sum-${name}` } };
      api.objects[SECRET] = { metadata, data: { script: base64(node.recorder(name)) } };
    }

    function machine(purpose = "provision", settings = undefined) {
      const node = scratchNode(render({ ...OLD, settings, facts: facts() })[purpose]);
      node.write(`${DOWNLOADER}/credentials/ca.crt`, api.ca);
      node.write(`${DOWNLOADER}/credentials/bootstrap-token`, "abc.def\n");
      node.allow("curl");
      publish(node, "first");
      return node;
    }

    it("trades the bootstrap token for its own, and downloads the script only when it has changed", async () => {
      const node = machine();
      const runs = [await download(node), await download(node)];
      publish(node, "second");
      runs.push(await download(node));
      assert.deepEqual(
        runs.map(({ status, calls }) => [status, ...calls]),
        [
          [0, "first"],
          [0, "first"],
          [0, "second"],
        ],
      );
      const poll = ["Bearer own-token secrets/cloud-config-downloader", `Bearer own-token ${SECRET} metadata`];
      const full = `Bearer own-token ${SECRET}`;
      assert.deepEqual(api.requests, [
        "Bearer abc.def secrets/cloud-config-downloader",
        poll[1],
        full,
        ...poll,
        ...poll,
        full,
      ]);
      assert.equal(statSync(`${node.root}${DOWNLOADER}/credentials/token`).mode & 0o777, 0o600);
    });

    it("keeps its token and script when a secret is empty or gone", async () => {
      const node = machine();
      await download(node);
      for (const [name, object] of [
        ["secrets/cloud-config-downloader", { data: { token: "" } }],
        ["secrets/cloud-config-downloader", undefined],
        [SECRET, { metadata: { annotations: { "checksum/data-script": "new" } }, data: {} }],
      ]) {
        publish(node, "first");
        api.objects[name] = object;
        const { status, calls, output } = await download(node);
        assert.deepEqual([status, calls], [1, []]);
        assert.doesNotMatch(output, /own-token/);
        assert.equal(node.read(`${DOWNLOADER}/credentials/token`), "own-token\n");
        assert.equal(node.read(`${DOWNLOADER}/downloads/execute-cloud-config-checksum`), "sum-first\n");
      }
    });

    it("tells its token to no server of another CA", async () => {
      const node = machine();
      node.write(`${DOWNLOADER}/credentials/ca.crt`, createAuthority({ commonName: "other" }).certificate);
      assert.deepEqual([(await download(node)).status, api.requests], [1, []]);
    });

    it("lends its token to fetch promtail's", async () => {
      const node = machine("reconcile", { logging: { shootPurposes: ["evaluation"] } });
      api.objects["secrets/gardener-promtail"] = { data: { token: base64("for-logs") } };
      await download(node);
      await node.run("/var/lib/promtail/scripts/fetch-token.sh");
      assert.equal(node.read("/var/lib/promtail/auth-token"), "for-logs\n");
    });
  });
});
