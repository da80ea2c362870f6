import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync, readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { connect } from "node:net";
import path from "node:path";
import { dump } from "js-yaml";
import { proxyFromEnvironment } from "../../cluster/access/proxy";
import { KubeClient } from "../../cluster/kube-client";
import { createAuthority, issueCertificate } from "../../sandbox/cluster/certificates";
import { scratchFolder, writeFiles } from "../support/scratch";
import { kubeconfigOf } from "./faulty-relay";

describe("kubeconfigs, against a TLS server that says who is calling", () => {
  const folder = scratchFolder();
  const file = (name) => path.join(folder, name);
  const tunnels = [];
  let [server, proxy, cluster, identity] = [];
  let refused;

  before(async () => {
    const authority = createAuthority({ commonName: "test" });
    const { key } = authority;
    const serving = issueCertificate(authority, { commonName: "api", hosts: ["127.0.0.1", "api.seed.test"], key });
    identity = issueCertificate(authority, { commonName: "robot", key });
    const tls = {
      key,
      cert: serving.certificate,
      ca: authority.certificate,
      requestCert: true,
      rejectUnauthorized: false,
    };
    server = https.createServer(tls, ({ headers, socket }, response) => {
      const caller = headers.authorization ?? socket.getPeerCertificate().subject?.CN;
      const as = [headers["impersonate-user"], headers["impersonate-group"]].filter(Boolean);
      response.writeHead(caller && caller !== refused ? 200 : 401).end(JSON.stringify([caller, ...as].join(" ")));
    });
    // Whatever name is asked for, the tunnel ends at the server above.
    proxy = http.createServer().on("connect", ({ url, headers }, socket) => {
      tunnels.push([url, headers["proxy-authorization"]]);
      if (url.startsWith("blocked")) return socket.end("HTTP/1.1 407 No\r\n\r\n");
      const upstream = connect(server.address().port, "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
      socket
        .on("error", () => upstream.destroy())
        .pipe(upstream)
        .on("error", () => socket.destroy())
        .pipe(socket);
    });
    await Promise.all([server, proxy].map((each) => once(each.listen(0, "127.0.0.1"), "listening")));
    cluster = { server: `https://127.0.0.1:${server.address().port}`, "certificate-authority": "ca.crt" };
    writeFiles(folder, {
      "ca.crt": authority.certificate,
      "keys/robot.crt": identity.certificate,
      "keys/robot.key": key,
    });
  });
  beforeEach(() => {
    refused = undefined;
    tunnels.length = 0;
  });
  after(() => {
    server.closeAllConnections();
    server.close();
    proxy.close();
  });

  async function withClient(content, work, context?) {
    writeFiles(folder, { config: content });
    const client = await KubeClient.open("seed", { path: file("config"), context }, { retryDelayMs: 1 });
    return work(() => client.request("GET", "/")).finally(() => client.close());
  }
  const caller = (content, context?) => withClient(content, (ask) => ask(), context);
  const callerAs = (user, more = {}) => caller(kubeconfigOf({ ...cluster, ...more }, user));

  it("takes a client certificate, from files beside the kubeconfig or inline", async () => {
    assert.equal(await callerAs({ "client-certificate": "keys/robot.crt", "client-key": "keys/robot.key" }), "robot");
    const inline = { "client-certificate-data": btoa(identity.certificate), "client-key-data": btoa(identity.key) };
    assert.equal(await callerAs(inline), "robot");
    await assert.rejects(
      callerAs({ "client-key": "gone.key" }),
      /cannot read the client-key .*gone.key: it does not exist/,
    );
  });

  it("refuses a server that its CA did not sign", () =>
    assert.rejects(callerAs({ token: "t" }, { "certificate-authority": undefined }), /GET \/ failed: .*certificate/));

  it("checks the certificate against tls-server-name, and not at all only when told so", async () => {
    const token = { token: "t" };
    assert.equal(await callerAs(token, { "tls-server-name": "api.seed.test" }), "Bearer t");
    await assert.rejects(callerAs(token, { "tls-server-name": "other.test" }), /other\.test/);
    const skipping = (skip) => ({ "certificate-authority": undefined, "insecure-skip-tls-verify": skip });
    assert.equal(await callerAs(token, skipping(true)), "Bearer t");
    await assert.rejects(callerAs(token, skipping(false)), /certificate/);
  });

  it("sends a user name and password, and an OIDC token that is still valid", async () => {
    assert.equal(await callerAs({ username: "a", password: "b" }), "Basic YTpi");
    const idToken = `e30.${btoa(JSON.stringify({ exp: 4_000_000_000 }))}.x`;
    const user = { "auth-provider": { name: "oidc", config: { "id-token": idToken } } };
    assert.equal(await callerAs(user), `Bearer ${idToken}`);
  });

  it("impersonates a user and groups", async () => {
    assert.equal(await callerAs({ token: "t", as: "ci", "as-groups": ["a", "b"] }), "Bearer t ci a, b");
  });

  it("reads a token file anew, without its line end", async () => {
    await withClient(kubeconfigOf(cluster, { tokenFile: "token" }), async (ask) => {
      await assert.rejects(ask(), /cannot read the token file/);
      for (const token of ["first", "second"]) {
        writeFiles(folder, { token: `\ufeff${token}\r\n` });
        assert.equal(await ask(), `Bearer ${token}`);
      }
    });
  });

  const several = () => ({
    "current-context": "eu",
    clusters: [{ name: "c", cluster }],
    users: ["eu", "us"].map((name) => ({ name, user: { token: name } })),
    contexts: [
      ...["eu", "us", "gone"].map((name) => ({ name, context: { cluster: "c", user: name } })),
      { name: "far", context: { cluster: "far" } },
    ],
  });

  it("uses the named context, and says what a context lacks", async () => {
    const text = dump(several());
    assert.deepEqual([await caller(text), await caller(text, "us")], ["Bearer eu", "Bearer us"]);
    await assert.rejects(caller(text, "gone"), /has no user "gone", which context "gone" names/);
    await assert.rejects(caller(text, "far"), /has no server for cluster "far"/);
    await assert.rejects(caller(text, "asia"), /has no context "asia". Name one of its contexts: eu, us, gone, far/);
    await assert.rejects(caller(dump({ ...several(), "current-context": "" })), /has no current context/);
    await assert.rejects(caller(""), /is not a kubeconfig/);
  });

  it("reads a kubeconfig however it was saved", async () => {
    const marked = `\ufeff${dump(several()).replaceAll("\n", "\r\n")}`;
    const wide = Buffer.from(marked, "utf16le");
    for (const content of [marked, wide, Buffer.from(wide).swap16()]) assert.equal(await caller(content), "Bearer eu");
  });

  describe("with an exec plugin", () => {
    function plugin(script, more = {}) {
      writeFiles(folder, {
        runs: "",
        login: `#!/bin/sh\ncd "$(dirname "$0")"\necho "$KUBERNETES_EXEC_INFO" >> runs\n${script}\n`,
      });
      chmodSync(file("login"), 0o755);
      return { exec: { apiVersion: "client.authentication.k8s.io/v1", command: "./login", ...more } };
    }
    const runs = () => readFileSync(file("runs"), "utf8").split("\n").slice(0, -1);
    const counting = (more = "") => `printf '{"status":{"token":"%s"${more}}}' "$1$PART$(grep -c . runs)"`;

    it("runs it once for many requests, and again when the server refuses its token", async () => {
      const user = plugin(counting(), { args: ["a"], env: [{ name: "PART", value: "b" }] });
      await withClient(kubeconfigOf(cluster, user), async (ask) => {
        assert.deepEqual(await Promise.all([ask(), ask(), ask()]), Array(3).fill("Bearer ab1"));
        assert.equal(await ask(), "Bearer ab1");
        refused = "Bearer ab1";
        assert.deepEqual(await Promise.all([ask(), ask()]), Array(2).fill("Bearer ab2"));
      });
    });

    it("runs it again when its token has expired", async () => {
      const user = plugin(counting(',"expirationTimestamp":"2020-01-01T00:00:00Z"'));
      await withClient(kubeconfigOf(cluster, user), async (ask) => {
        assert.deepEqual([await ask(), await ask()], ["Bearer 1", "Bearer 2"]);
      });
    });

    it("tells it of the cluster and takes its certificate, as gardenlogin needs", async () => {
      const status = { clientCertificateData: identity.certificate, clientKeyData: identity.key };
      writeFiles(folder, { answer: JSON.stringify({ status }) });
      const extension = { shootRef: { name: "seed-eu" } };
      const extensions = [{ name: "client.authentication.k8s.io/exec", extension }];
      assert.equal(await callerAs(plugin("cat answer", { provideClusterInfo: true }), { extensions }), "robot");
      const { kind, spec } = JSON.parse(runs()[0]);
      assert.deepEqual([kind, spec.cluster.server, spec.cluster.config], ["ExecCredential", cluster.server, extension]);
    });

    it("says how it failed, without its output and without a second try", async () => {
      await withClient(kubeconfigOf(cluster, plugin("echo hunter2; exit 3")), async (ask) => {
        for (const _ of [1, 2])
          await assert.rejects(ask(), /^AccessError: seed: .* plugin .\/login failed with status 3/);
      });
      assert.equal(runs().length, 1);
      await assert.rejects(
        callerAs(plugin("echo hunter2")),
        /printed no ExecCredential with a token or a client certificate.$/,
      );
      const missing = { command: "no-such-login", installHint: "Get it from your administrator." };
      await assert.rejects(callerAs(plugin("", missing)), /no-such-login is not installed. Get it from/);
    });
  });

  describe("with a proxy", () => {
    const address = () => `127.0.0.1:${proxy.address().port}`;

    it("goes through proxy-url, and keeps its password out of messages", async () => {
      const through = { "proxy-url": `http://me:hunter2@${address()}` };
      assert.equal(await callerAs({ token: "t" }, through), "Bearer t");
      assert.deepEqual(tunnels, [[new URL(cluster.server).host, `Basic ${btoa("me:hunter2")}`]]);
      await assert.rejects(callerAs({ token: "t" }, { ...through, server: "https://blocked.test" }), ({ message }) => {
        assert.match(message, /407.* through the proxy 127.0.0.1:\d+\.$/);
        return !message.includes("hunter2");
      });
      await assert.rejects(callerAs({}, { "proxy-url": "ftp://me:hunter2@x" }), /proxy-url is not a URL that starts/);
    });

    it("goes through HTTPS_PROXY, but not to a loopback address", async () => {
      const { env } = process;
      process.env = { HTTPS_PROXY: address() };
      try {
        assert.equal(await callerAs({ token: "t" }), "Bearer t");
        assert.equal(await callerAs({ token: "t" }, { server: "https://api.seed.test" }), "Bearer t");
        assert.deepEqual(tunnels, [["api.seed.test:443", undefined]]);
      } finally {
        process.env = env;
      }
    });

    for (const [host, exempting, others] of [
      [
        "api.seed.test",
        ["*", "seed.test", ".seed.test", "*.seed.test", "x, API.seed.test:443"],
        ["eed.test", ".api.seed.test", "seed.test:6443", "10.0.0.0/8", ""],
      ],
      ["10.1.2.3:6443", ["10.1.2.3", "10.0.0.0/8", "10.1.2.3:6443"], ["2.3", "10.1.2.3:443", "10.2.0.0/16", "::/0"]],
      ["[fd00::1]", ["fd00::1", "fd00::/8", "[fd00:0::1]:443"], ["fd00::2", "0.0.0.0/0"]],
    ]) {
      it(`reads NO_PROXY for ${host} as Go does`, () => {
        const direct = (no_proxy) => !proxyFromEnvironment(`https://${host}`, { https_proxy: "p:1", no_proxy });
        assert.deepEqual([...exempting, ...others].filter(direct), exempting);
      });
    }
  });
});
