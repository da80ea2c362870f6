import assert from "node:assert/strict";
import { promisify } from "node:util";
import { EngineService } from "@pulumi/pulumi/proto/engine_grpc_pb";
import { dump } from "js-yaml";
import { error } from "../../findings/finding";
import { printable } from "../../findings/plain-text";
import { engineLog } from "../../provider/engine-log";
import { providerService } from "../../provider/provider-service";
import { Empty, grpc } from "../../provider/sdk-modules";
import { refusal } from "../../stacks/refusal";
import { listOf, liveShoot, runCli, shootNamed } from "./run-cli";

const hostile = "x\u001b[2J\u009b<{%fg 1%}>\r\n::error::a\n  ::stop-commands::b ##[error] ##vso[c]";

function assertInert(text) {
  assert.doesNotMatch(text.replaceAll("\n", ""), /\p{Cc}|<\{%|##\w*\[/u);
  assert.doesNotMatch(text, /^\s*::/m);
  assert.match(text, /stop-commands/);
}

describe("text from users and servers", () => {
  const files = { "eu.json": listOf(liveShoot("shop")), "shop.json": shootNamed("shop", { machineType: hostile }) };
  const forecast = (args, more = {}) => runCli(["forecast", "--live", "eu.json", ...args], { ...files, ...more });

  for (const output of ["table", "markdown", "json"]) {
    it(`stays text as a value and as a name in ${output}`, async () => {
      for (const manifest of [files["shop.json"], shootNamed(hostile)]) {
        const { stdout, stderr } = await forecast(["shop.json", "-o", output], { "shop.json": manifest });
        assertInert(stdout + stderr);
      }
    });
  }

  it("keeps its value in JSON", async () => {
    const { pools } = (await forecast(["shop.json", "-o", "json"])).json();
    assert.equal(pools[0].reasons[0].after, hostile);
  });

  it("stays text as an approval and as an unknown flag", async () => {
    assertInert((await forecast(["--approve", "::stop-commands::b"])).stdout);
    assertInert((await forecast(["--stop-commands\u001b[2J"])).stderr);
  });

  it("stays text in the error that ends a Pulumi run", () => {
    assertInert(
      refusal([{ ...error("invalid-value", hostile, hostile, hostile), location: { file: hostile } }]).message,
    );
  });

  it("stays text in an error of the plugin", async () => {
    const service = providerService({ delete: () => Promise.reject(new Error(hostile)) }, "1.0.0");
    const request = { getUrn: () => "urn", getProperties: () => undefined };
    assertInert((await new Promise((respond) => service.delete({ request }, respond))).details);
  });

  it("stays text in the plugin's log", async () => {
    const standIn = new grpc.Server();
    const logged = new Promise((resolve) => {
      const log = ({ request }, respond) => {
        respond(null, new Empty());
        resolve(request.getMessage());
      };
      standIn.addService(EngineService, { log });
    });
    const port = await promisify(standIn.bindAsync).call(
      standIn,
      "127.0.0.1:0",
      grpc.ServerCredentials.createInsecure(),
    );
    engineLog(`127.0.0.1:${port}`)("urn", "warning", hostile);
    assertInert(await logged.finally(() => standIn.forceShutdown()));
  });

  it("is left alone where nothing would act on it", () => {
    const ordinary = 'größe fd01::/48 # a ## b <a> {%} [x] "100%"';
    assert.equal(printable(ordinary), ordinary);
  });
});

describe("a kubeconfig in the wrong place", () => {
  const config = (server = "https://127.0.0.1:1", user = { token: "hunter2" }) => ({
    apiVersion: "v1",
    "current-context": "a",
    contexts: [{ name: "a", context: { cluster: "a", user: "a" } }],
    clusters: [{ name: "a", cluster: { server } }],
    users: [{ name: "a", user }],
  });
  const encoded = btoa(dump(config()));
  const forms = { YAML: dump(config()), JSON: JSON.stringify(config()), base64: encoded };

  async function assertRefused(args, files, said) {
    const { status, stdout, stderr } = await runCli(args, { "eu.json": listOf(liveShoot("shop")), ...files });
    assert.equal(status, 1);
    assert.match(stderr, said);
    for (const secret of ["hunter2", encoded.slice(-30)]) assert.ok(!(stdout + stderr).includes(secret), stderr);
  }

  for (const [form, text] of Object.entries(forms)) {
    it(`is not quoted as an argument, in ${form}`, async () => {
      for (const args of [
        ["forecast", "-o", "markdown", "--kubeconfig", text],
        ["forecast", "--kubeconfig", ...text.split(/\s+/)],
        ["forecast", `--live=${text}`],
        ["snapshot", "--to", "a", "--kubeconfig", text],
        ["plan", "--landscape", text],
      ]) {
        await assertRefused(args, {}, /argument \d looks like a file's contents/);
      }
    });

    it(`is not quoted from a landscape file, in ${form}`, async () => {
      for (const [eu, manifest] of [
        [{ kubeconfig: text }],
        [{ snapshot: text }],
        [{ kubeconfig: "k", context: text }],
        [{ snapshot: "eu.json" }, text],
      ]) {
        const seeds = [{ cluster: "eu", shoots: manifest ? [{ manifests: [manifest] }] : [] }];
        const landscape = { apiVersion: "shootwright/v1", kind: "Landscape", gardenerVersion: "1.119.2" };
        const files = { l: { ...landscape, clusters: { eu }, seeds }, k: config() };
        await assertRefused(["plan", "--landscape", "l", "-o", "markdown"], files, /a file's contents/);
      }
    });
  }

  for (const server of ["https://me:hunter2@127.0.0.1:1", "me:hunter2@127.0.0.1:1", "https://127.0.0.1:1?t=hunter2"]) {
    it(`is refused with the server ${server}`, () =>
      assertRefused(["forecast", "--kubeconfig", "k", "-o", "json"], { k: config(server) }, /a password or a query/));
  }

  it("does not quote a key that stands in place of its file", () => {
    const k = config(undefined, { "client-key": "-----BEGIN KEY-----\nhunter2\n" });
    return assertRefused(["forecast", "--kubeconfig", "k"], { k }, /a file's contents/);
  });

  it("leaves a list of ids on several lines alone", async () => {
    const args = ["forecast", "--live", "eu.json", "--approve", "a/b/c@1\na/b/d@2"];
    assert.equal((await runCli(args, { "eu.json": listOf(liveShoot("shop")) })).status, 0);
  });
});
