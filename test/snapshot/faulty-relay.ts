import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Connection } from "../../cluster/connection";

/** A kubeconfig's text for one server and user. */
export function kubeconfigOf(cluster, user = {}) {
  const contexts = [{ name: "it", context: { cluster: "it", user: "it" } }];
  return JSON.stringify({
    "current-context": "it",
    contexts,
    clusters: [{ name: "it", cluster }],
    users: [{ name: "it", user }],
  });
}

export const refusal = (code) => (response) =>
  response.writeHead(code).end(JSON.stringify({ kind: "Status", message: `said ${code}` }));

/**
 * Stands before a real API server, whose lists it cuts into pages of two. `relay.fault(read, isLaterPage, method)` may return a
 * function that answers in the server's place.
 */
export async function startRelay(kubeconfig) {
  const connection = await Connection.open("relay", { path: kubeconfig });
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, "http://relay");
    if (url.searchParams.has("limit")) url.searchParams.set("limit", "2");
    const path = url.pathname + url.search;
    const isLaterPage = url.searchParams.has("continue");
    url.searchParams.delete("continue");
    const { method } = request;
    // Without a length, the body of a DELETE would be read as the start of the next request.
    const headers = Object.fromEntries(Object.entries(request.headers).filter(([name]) => name.startsWith("content-")));
    const sent = { method, path, headers, body: (await text(request)) || undefined };
    const pass = async () => {
      const answer = await connection.send({ ...sent, idleTimeoutMs: 10_000 });
      answer.pipe(response.writeHead(answer.statusCode, { date: answer.headers.date }));
    };
    await (relay.fault(url.pathname + url.search, isLaterPage, method) || pass)(response, pass);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const relay = {
    kubeconfig: kubeconfigOf({ server: `http://127.0.0.1:${server.address().port}` }),
    fault: (_read, _isLaterPage, _method) => undefined,
    stop() {
      server.close();
      server.closeAllConnections();
      connection.close();
    },
  };
  return relay;
}
