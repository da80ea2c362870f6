import { once } from "node:events";
import { createServer } from "node:https";
import { issueCertificate } from "../../sandbox/cluster/certificates";

export const status = (code, extra = {}, headers = {}) => [
  code,
  { kind: "Status", message: `said ${code}`, ...extra },
  headers,
];

export const page = (names, token?) => [
  200,
  { metadata: { continue: token }, items: names.map((name) => ({ metadata: { name } })) },
];

/**
 * An HTTPS server on loopback, with a certificate of `ca` for `host`. `answer(request)` gives `[status, body, headers]`,
 * "drop" for no answer, "cut" for half of one, or "stall".
 */
export async function startGarden(ca, host, answer, tls = {}) {
  const { certificate: cert, key } = issueCertificate(ca, { commonName: "kube-apiserver", hosts: [host] });
  const server = createServer(
    { cert, key, ca: ca.certificate, requestCert: true, ...tls },
    async (request, response) => {
      garden.requests.push(`${request.method} ${request.url}`);
      const step = await answer(request);
      if (step === "drop") request.socket.destroy();
      else if (step === "cut") response.writeHead(200).write('{"items":', () => request.socket.destroy());
      else if (step !== "stall") {
        response.writeHead(step[0], step[2]).end(typeof step[1] === "string" ? step[1] : JSON.stringify(step[1]));
      }
    },
  );
  server.on("connection", () => garden.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const garden = {
    url: `https://127.0.0.1:${server.address().port}`,
    requests: [],
    connections: 0,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
  return garden;
}
