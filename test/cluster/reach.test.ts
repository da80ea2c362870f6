import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import path from "node:path";
import { KubeClient } from "../../cluster/kube-client";
import { createAuthority, createKey, issueCertificate } from "../../sandbox/cluster/certificates";
import { kubeconfigOf } from "../snapshot/faulty-relay";
import { scratchFolder, writeFiles } from "../support/scratch";

describe("set-ups that kubectl reaches", () => {
  const { env } = process;
  const [servers, asked] = [[], []];
  const folder = scratchFolder();
  let [key, root, intermediate, stranger, api, refusals] = [];

  async function listen(server) {
    servers.push(server);
    await once(server.listen(0, "127.0.0.1"), "listening");
    return `127.0.0.1:${server.address().port}`;
  }
  const serving = (authority, ...hosts) => ({
    key,
    cert: issueCertificate(authority, { commonName: "server", hosts, key }).certificate,
  });
  const apiServer = (tls) =>
    listen(
      https.createServer(tls, ({ headers }, response) => {
        const refusal = refusals.shift();
        response.writeHead(refusal?.[0] ?? 200, refusal?.[1]).end(JSON.stringify(headers));
      }),
    );

  /** Whatever host is asked for, a tunnel ends on loopback. */
  function tunnel(socket, host, port, greeting) {
    asked.push(host);
    const upstream = net.connect(port, "127.0.0.1", () => socket.write(greeting));
    socket.on("error", () => upstream.destroy()).pipe(upstream);
    upstream.on("error", () => socket.destroy()).pipe(socket);
  }
  const connectProxy = (server) =>
    listen(
      server.on("connect", ({ url }, socket) => {
        const { hostname, port } = new URL(`http://${url}`);
        tunnel(socket, hostname, Number(port), "HTTP/1.1 200 OK\r\n\r\n");
      }),
    );
  /** RFC 1928, without a login. The address is of type 1 (IPv4), 3 (a name) or 4 (IPv6). */
  const socksProxy = () =>
    listen(
      net.createServer(async (socket) => {
        await once(socket, "data");
        socket.write(Buffer.from([5, 0]));
        const [request] = await once(socket, "data");
        const host = request[3] === 3 ? String(request.subarray(5, -2)) : request.subarray(4, -2).join(".");
        tunnel(socket, host, request.readUInt16BE(request.length - 2), Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      }),
    );

  const trusting = ({ certificate }) => ({ "certificate-authority-data": btoa(certificate) });
  const at = (host) => `https://${api.replace("127.0.0.1", host)}`;
  async function get(cluster, user = {}, options = {}, times = 1) {
    const text = kubeconfigOf({ server: `https://${api}`, ...cluster }, { token: "t", ...user });
    const client = await KubeClient.open("seed", { text }, { retryDelayMs: 1, ...options });
    try {
      for (let count = 1; count < times; count++) await client.request("GET", "/");
      return await client.request("GET", "/");
    } finally {
      client.close();
    }
  }
  const reaches = async (...args) => assert.equal((await get(...args)).authorization, "Bearer t");

  before(async () => {
    key = createKey();
    root = createAuthority({ commonName: "root", key });
    stranger = createAuthority({ commonName: "stranger" });
    intermediate = createAuthority({ commonName: "intermediate" }, root);
    api = await apiServer(serving(root, "127.0.0.1", "::1", "api.seed.test"));
    writeFiles(folder, { "certs/root.pem": root.certificate, "stranger.pem": stranger.certificate });
  });
  beforeEach(() => {
    [refusals, asked.length, process.env] = [[], 0, {}];
  });
  afterEach(() => {
    process.env = env;
  });
  after(() => {
    for (const server of servers) server.close();
  });

  it("trusts an intermediate CA without its root, and a server's own certificate", async () => {
    const tls = serving(intermediate, "127.0.0.1");
    const server = `https://${await apiServer(tls)}`;
    await reaches({ server, ...trusting(intermediate) });
    await reaches({ server, ...trusting({ certificate: tls.cert }) });
    await assert.rejects(get(trusting(intermediate)), /certificate/);
  });

  for (const [name, value] of [
    ["SSL_CERT_FILE", "certs/root.pem"],
    ["SSL_CERT_DIR", "certs"],
    ["NODE_EXTRA_CA_CERTS", "certs/root.pem"],
  ]) {
    it(`trusts ${name}, but only if the kubeconfig has no CA`, async () => {
      process.env = { [name]: path.join(folder, value) };
      await reaches({});
      await assert.rejects(get(trusting(stranger)), /certificate/);
    });
  }

  it("refuses a server that the host's store does not know, also if there is no store", async () => {
    for (const file of ["stranger.pem", "gone"]) {
      process.env = { SSL_CERT_FILE: path.join(folder, file), SSL_CERT_DIR: path.join(folder, "gone") };
      await assert.rejects(get({}), /certificate/);
    }
  });

  for (const [scheme, start] of [
    ["socks5", socksProxy],
    ["http", () => connectProxy(http.createServer())],
    ["https", () => connectProxy(https.createServer(serving(root, "127.0.0.1")))],
  ]) {
    it(`checks the server's own name or address behind ${scheme}://, and keeps the tunnel open`, async () => {
      const cluster = { ...trusting(root), "proxy-url": `${scheme}://${await start()}` };
      await reaches(cluster, {}, {}, 3);
      await reaches({ ...cluster, server: at("api.seed.test") });
      assert.deepEqual(asked, ["127.0.0.1", "api.seed.test"]);
      await reaches({ ...cluster, server: at("[::1]") });
      await reaches({ ...cluster, server: at("127.0.0.2"), "tls-server-name": "api.seed.test" });
      await assert.rejects(get({ ...cluster, server: at("127.0.0.2") }), /127\.0\.0\.2 is not in the cert/);
      await assert.rejects(get({ ...cluster, server: at("other.test") }), /other\.test\. is not in the cert/);
    });
  }

  it("takes an https:// proxy of another CA only if the host trusts that, and then no server of it", async () => {
    const proxy = await connectProxy(https.createServer(serving(stranger, "127.0.0.1")));
    const cluster = { ...trusting(root), "proxy-url": `https://${proxy}` };
    await assert.rejects(get(cluster), /certificate/);
    process.env = { SSL_CERT_FILE: path.join(folder, "stranger.pem") };
    await reaches(cluster);
    const server = `https://${await apiServer(serving(stranger, "127.0.0.1"))}`;
    await assert.rejects(get({ ...cluster, server }), /certificate/);
  });

  it("does not take a proxy's refusal for the server's", async () => {
    const refusing = http.createServer().on("connect", (_request, socket) => socket.end("HTTP/1.1 403 No\r\n\r\n"));
    const cluster = { ...trusting(root), "proxy-url": `http://${await listen(refusing)}` };
    await assert.rejects(get(cluster), { name: "ClusterError", message: /the proxy answered 403/ });
  });

  it("gives up on a proxy that never answers", async () => {
    const silent = await listen(net.createServer((socket) => socket.on("error", () => undefined).resume()));
    const cluster = { ...trusting(root), "proxy-url": `http://${silent}` };
    await assert.rejects(get(cluster, {}, { attempts: 1, idleTimeoutMs: 50 }), /no connection after 0.05 s/);
  });

  it("comes back ten times when the server names a pause, and else four times", async () => {
    for (const [refusal, most] of [
      [[429, { "retry-after": "0" }], 10],
      [[503, { "retry-after": "0" }], 10],
      [[429], 4],
    ]) {
      refusals = Array(most).fill(refusal);
      await reaches(trusting(root));
      refusals = Array(most + 1).fill(refusal);
      await assert.rejects(get(trusting(root)), { status: refusal[0] });
    }
  });

  it("impersonates a uid and extra fields", async () => {
    const headers = await get(trusting(root), { as: "ci", "as-uid": "7", "as-user-extra": { "a.io/b": ["c", "d"] } });
    assert.deepEqual([headers["impersonate-uid"], headers["impersonate-extra-a.io%2fb"]], ["7", "c, d"]);
  });
});
