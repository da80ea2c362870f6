import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { applyObject } from "../../cluster/field-ownership";
import { keepWatching } from "../../cluster/keep-watching";
import { kinds } from "../../cluster/kinds";
import { KubeClient } from "../../cluster/kube-client";
import { listAll } from "../../cluster/object-source";

const status = (code, extra = {}) => [code, { kind: "Status", message: `said ${code}`, ...extra }];
const page = (names, token?) => [
  200,
  { metadata: { continue: token }, items: names.map((name) => ({ metadata: { name } })) },
];
const secret = { namespace: "a", name: "b" };

describe("the API client, against a scripted server", () => {
  let server;
  let client;
  let script;
  let requests;

  before(async () => {
    server = createServer((request, response) => {
      requests.push(`${request.method} ${request.url}`);
      const step = script.length > 1 ? script.shift() : script[0];
      if (step === "drop") request.socket.destroy();
      else if (typeof step === "function") step(response);
      else if (step !== "stall") {
        response.writeHead(step[0], step[2]).end(typeof step[1] === "string" ? step[1] : JSON.stringify(step[1]));
      }
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const cluster = { server: `http://127.0.0.1:${server.address().port}`, "insecure-skip-tls-verify": true };
    const text = JSON.stringify({
      clusters: [{ name: "c", cluster }],
      users: [{ name: "u", user: { token: "t" } }],
      contexts: [{ name: "x", context: { cluster: "c", user: "u" } }],
      "current-context": "x",
    });
    client = await KubeClient.open("seed", { text }, { attempts: 3, retryDelayMs: 1, idleTimeoutMs: 500 });
  });
  beforeEach(() => {
    requests = [];
  });
  after(() => {
    server.closeAllConnections();
    server.close();
  });

  const names = async (query?) => (await listAll(client, kinds.secret, query)).map((object) => object.metadata.name);

  it("follows pages, and gives each object once when the token expires midway", async () => {
    script = [page(["a", "b"], "t1"), status(410), page(["a", "b"], "t2"), page(["c"])];
    assert.deepEqual(await names(), ["a", "b", "c"]);
    assert.match(requests[3], /continue=t2/);
  });

  describe("with a long page whose token precedes its items", () => {
    const padding = "x".repeat(1 << 20);
    const start = `{"metadata":{"continue":"early"},"items":[{"metadata":{"name":"a"},"padding":"${padding}"}`;
    const tokens = () => requests.map((request) => /continue=(\w*)/.exec(request)[1]);
    /** The first page goes on only when the next one has been asked for. */
    const heldUntilNext = (goOn, names) => {
      let first;
      const begin = (response) => {
        first = response;
        response.write(start);
      };
      const next = (response) => {
        response.end(JSON.stringify(page(names)[1]));
        goOn(first);
      };
      return [begin, next];
    };

    it("asks for the next page before that one has ended, and only once", async () => {
      script = heldUntilNext((first) => first.end("]}"), ["b"]);
      assert.deepEqual(await names(), ["a", "b"]);
      assert.deepEqual(tokens(), ["", "early"]);
    });

    it("drops that next page if the long one breaks off, and comes again with another token", async () => {
      script = [...heldUntilNext((first) => first.destroy(), ["stale"]), page(["a"], "other"), page(["b"])];
      assert.deepEqual(await names(), ["a", "b"]);
      assert.deepEqual(tokens(), ["", "early", "", "other"]);
    });
  });

  for (const fault of [status(429), status(503), "drop", "stall"]) {
    it(`repeats a read after ${typeof fault === "string" ? fault : fault[0]}`, async () => {
      script = [page(["a"], "t"), fault, page(["b"])];
      assert.deepEqual(await names(), ["a", "b"]);
    });
  }

  for (const fault of [status(401), status(403), status(410), status(500), [404, "<html>no route</html>"], "drop"]) {
    it(`never takes ${typeof fault === "string" ? fault : fault[0]} for absence`, async () => {
      script = [fault];
      await assert.rejects(client.get(kinds.secret, secret, { ifServed: true }), /seed: GET .* failed/);
      await assert.rejects(names({ ifServed: true }), /seed: GET .* failed/);
    });
  }

  it("takes only the server's word about the object, or if asked about the kind, for absence", async () => {
    script = [status(404, { details: { name: "b" } })];
    assert.equal(await client.get(kinds.secret, secret), undefined);
    script = [status(404)];
    await assert.rejects(client.get(kinds.secret, secret), /status 404/);
    assert.deepEqual(await names({ ifServed: true }), []);
  });

  describe("after a 404 in plain text", () => {
    const plain = [404, "404 page not found\n"];
    const groups = (...all) => [200, { groups: all.map((groupVersion) => ({ versions: [{ groupVersion }] })) }];
    const resources = (name) => [200, { resources: [{ name, kind: "Any", namespaced: true }] }];
    const withMachines = groups("machine.sapcloud.io/v1alpha1");
    const reads = [
      () => listAll(client, kinds.machine, { ifServed: true }).then(([first]) => first),
      () => client.get(kinds.machine, secret, { ifServed: true }),
    ];

    it("takes a kind for absent if discovery lacks its group, or the kind", async () => {
      for (const read of reads) {
        for (script of [
          [plain, groups("apps/v1")],
          [plain, withMachines, resources("machineclasses")],
        ]) {
          assert.equal(await read(), undefined);
        }
      }
      script = [plain, groups()];
      await assert.rejects(client.get(kinds.machine, secret), /status 404/);
    });

    it("fails if discovery has the kind, or fails too", async () => {
      for (const read of reads) {
        for (script of [
          [plain, withMachines, resources("machines")],
          [plain, withMachines, plain],
          [plain],
          [plain, status(403)],
        ]) {
          await assert.rejects(read(), { name: "ClusterError", message: /machines\S* failed with status 404/ });
        }
      }
    });
  });

  it("does not repeat a write that may have been applied", async () => {
    script = ["drop"];
    await assert.rejects(client.mergePatch(kinds.secret, secret, {}), /PATCH/);
    assert.equal(requests.length, 1);
  });

  it("repeats a dry run, and hands on the server's warnings and its words", async () => {
    const warning = ['299 - "use \\"b\\", not a"', Buffer.from('299 - "1 € each"').toString("latin1")];
    script = ["drop", [...status(422), { warning }]];
    const warnings = [];
    const options = { dryRun: true, warn: (text) => warnings.push(text) };
    await assert.rejects(applyObject(client, kinds.secret, { metadata: secret }, options), {
      serverMessage: "said 422",
    });
    assert.deepEqual(warnings, ['use "b", not a', "1 € each"]);
    assert.deepEqual(
      requests.map((request) => /^PATCH .*[?&]dryRun=All/.test(request)),
      [true, true],
    );
  });

  it("opens a watch again after its end or a fault, but not after a refusal", async () => {
    const event = (name) => [200, { type: "ADDED", object: { apiVersion: "v1", kind: "Secret", metadata: { name } } }];
    script = [event("a"), "drop", status(503), event("b"), status(403)];
    const seen = [];
    await assert.rejects(async () => {
      const { signal } = new AbortController();
      for await (const { object } of keepWatching(client, kinds.secret, {}, signal)) seen.push(object.metadata.name);
    }, /status 403/);
    assert.deepEqual(seen, ["a", "b"]);
  });

  it("does not quote a broken kubeconfig", async () => {
    await assert.rejects(KubeClient.open("seed", { text: "users: [\n token: hunter2: x" }), (error) => {
      assert.match(error.message, /is not a kubeconfig/);
      assert.doesNotMatch(error.message, /hunter2/);
      return true;
    });
  });
});
