import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { ClusterError, Unreachable } from "../../cluster/api-error";
import { GardenClient, seen } from "../../features/migration/read/garden-client";
import { issueToken } from "../../features/migration/read/garden-content";
import { createAuthority, issueCertificate } from "../../sandbox/cluster/certificates";
import { page, startGarden, status } from "./scripted-garden";

const host = "api.garden.example.org";
const secrets = "/api/v1/secrets";
const secret = "/api/v1/namespaces/a/secrets/b";
const absent = status(404, { details: { name: "b" } });
const nameOf = (fault) => (typeof fault === "string" ? fault : fault[0]);
const names = async (client) => (await client.list(secrets)).map(({ metadata }) => metadata.name);

describe("the migration's client of a garden, against a scripted server", () => {
  let ca;
  let stranger;
  let access;
  let garden;
  let script;

  const next = () => (script.length > 1 ? script.shift() : script[0]);
  const call = (work, options = {}, changes = {}) =>
    GardenClient.with("new garden", { ...access, server: garden.url, ...changes }, work, {
      retryDelayMs: 1,
      firstContactMs: 20_000,
      ...options,
    });

  before(() => {
    [ca, stranger] = [createAuthority({ commonName: "garden" }), createAuthority({ commonName: "stranger" })];
    const { certificate, key } = issueCertificate(ca, { commonName: "admin" });
    access = { host, authority: btoa(ca.certificate), certificate: btoa(certificate), key: btoa(key) };
  });
  beforeEach(async () => {
    garden = await startGarden(ca, host, next);
  });
  afterEach(() => garden.stop());

  it("starts a list again when its token expires, and forgets what has gone since", async () => {
    script = [page(["a", "gone"], "t1"), status(410), page(["a", "b"], "t2"), page(["c"])];
    assert.deepEqual(await call(names), ["a", "b", "c"]);
    assert.deepEqual(
      garden.requests.map((request) => request.match(/continue=(\w*)/)[1]),
      ["", "t1", "", "t2"],
    );
  });

  it("gives a list up after three restarts", async () => {
    script = [1, 2, 3, 4].flatMap(() => [page(["a"], "t"), status(410)]);
    await assert.rejects(call(names), /status 410/);
    assert.equal(garden.requests.length, 8);
  });

  for (const fault of [status(429), status(500), status(503), "drop", "cut", "stall"]) {
    it(`repeats a page after ${nameOf(fault)}`, async () => {
      script = [page(["a"], "t"), fault, page(["b"])];
      assert.deepEqual(await call(names, fault === "stall" ? { idleTimeoutMs: 1000 } : {}), ["a", "b"]);
      assert.equal(garden.requests[2], garden.requests[1]);
    });
  }

  it("pauses as long as Retry-After says", async () => {
    script = [status(429, {}, { "retry-after": "1" }), page([])];
    const start = performance.now();
    await call(names);
    assert.ok(performance.now() - start > 950);
  });

  for (const [fault, tries, message] of [
    [status(401), 1, /new garden: GET .* status 401.*credentials were refused/],
    [status(403, { details: { name: "b" } }), 1, /new garden: GET .* status 403.*Grant/],
    [[404, "<html>no route</html>"], 1, /status 404/],
    [status(503), 5, /status 503/],
    ["drop", 5, /new garden: GET .* failed: socket hang up.* https:/],
  ]) {
    it(`never takes ${nameOf(fault)} for absence, and tries ${tries === 1 ? "once" : "five times"}`, async () => {
      script = [fault];
      assert.match((await seen(call((client) => client.get(secret)))).fault, message);
      assert.equal(garden.requests.length, tries);
      script = [page(["a"], "t"), fault];
      assert.match((await seen(call(names))).fault, message);
    });
  }

  it("takes the server's word about the object for absence", async () => {
    script = ["drop", absent];
    assert.equal(await call((client) => client.get(secret)), undefined);
  });

  for (const body of ["<html>hunter2</html>", '{"data": hunter2}', '{"data": "hunter2"}']) {
    it(`reports ${body} as a failed read, without quoting it`, async () => {
      script = [[200, body]];
      const { fault } = await seen(call(names));
      assert.match(fault, /not JSON|no list/);
      assert.doesNotMatch(fault, /hunter2/);
    });
  }

  it("repeats a deletion, and is content if the lost try has done it", async () => {
    script = ["drop", absent];
    await call((client) => client.delete(secret));
    assert.equal(garden.requests.length, 2);
  });

  it("repeats a request for a token, and any other POST only after 429", async () => {
    script = ["drop", status(500), [201, { status: { token: "t" } }]];
    assert.equal(await call(issueToken), "t");
    script = [status(429), "drop", [201, {}]];
    await assert.rejects(
      call((client) => client.request("POST", secrets, { kind: "Secret" })),
      Unreachable,
    );
    assert.equal(garden.requests.length, 5);
  });

  it("does not go on with a request that the work has left behind", async () => {
    script = ["stall", status(403)];
    await assert.rejects(
      call((client) => Promise.all([names(client), names(client)])),
      /status 403/,
    );
    await sleep(200);
    assert.equal(garden.connections, 2);
  });

  describe("fails at once, and not as unreachable, on", () => {
    const refuses = async (changes) => {
      script = [page([])];
      const error = await call(names, {}, changes).catch((thrown) => thrown);
      assert.deepEqual([error.constructor, garden.connections, garden.requests], [ClusterError, 1, []]);
    };

    it("a certificate of another CA", () => refuses({ authority: btoa(stranger.certificate) }));
    it("a certificate for another name", () => refuses({ host: "other.example.org" }));
    for (const maxVersion of ["TLSv1.2", "TLSv1.3"]) {
      it(`a server's alert in ${maxVersion}`, async () => {
        garden.stop();
        garden = await startGarden(ca, host, next, { maxVersion });
        await refuses({ certificate: undefined, key: undefined });
      });
    }
  });

  describe("gives up within seconds on a garden that", function () {
    this.timeout(8000);
    const givesUp = async (server, message) => {
      const error = await GardenClient.with("new garden", { ...access, server }, names).catch((thrown) => thrown);
      assert.match(error.message, message);
      return error;
    };

    it("refuses the connection", async () => {
      garden.stop();
      assert.ok((await givesUp(garden.url, /ECONNREFUSED/)) instanceof Unreachable);
    });

    it("asks for a long pause from the start", async () => {
      script = [status(503, {}, { "retry-after": "30" })];
      await givesUp(garden.url, /status 503/);
    });

    it("never shakes hands", async () => {
      const mute = createServer((socket) => socket.on("error", () => undefined).resume());
      await once(mute.listen(0, "127.0.0.1"), "listening");
      const error = await givesUp(`https://127.0.0.1:${mute.address().port}`, /no connection/).finally(() =>
        mute.close(),
      );
      assert.ok(error instanceof Unreachable);
    });
  });

  it("bears slow answers and faults once the garden has served a request, also behind a queue", async () => {
    script = [page(["a"], "t"), "drop", status(503), page(["b"])];
    assert.deepEqual(await call(names, { firstContactMs: 0 }), ["a", "b"]);
    garden.stop();
    garden = await startGarden(ca, host, () => sleep(garden.requests.length <= 32 ? 2200 : 0, page(["a"])));
    const many = (client) => Promise.all(Array.from({ length: 40 }, () => names(client)));
    await call(many, { connectTimeoutMs: 2000, firstContactMs: 0 });
    assert.equal(garden.requests.length, 40);
  });
});
