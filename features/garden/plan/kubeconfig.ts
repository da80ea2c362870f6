import { dump } from "js-yaml";
import { z } from "zod";
import { parseDocuments } from "../../../input/parse-documents";
import { singleKubeconfig } from "../../../objects/single-kubeconfig";

const kubeconfigSchema = z.looseObject({
  "current-context": z.string().optional(),
  contexts: z.array(
    z.looseObject({ name: z.string(), context: z.looseObject({ cluster: z.string(), user: z.string() }) }),
  ),
  clusters: z.array(
    z.looseObject({
      name: z.string(),
      cluster: z.looseObject({
        server: z.url({ protocol: /^https$/ }),
        "tls-server-name": z.string().optional(),
        "certificate-authority-data": z.string().optional(),
      }),
    }),
  ),
  users: z.array(
    z.looseObject({
      name: z.string(),
      user: z.looseObject({
        "client-certificate-data": z.string().optional(),
        "client-key-data": z.string().optional(),
      }),
    }),
  ),
});

/** How to reach a garden. Certificates and keys are in base64, as a kubeconfig has them. */
export interface Access {
  readonly server: string;
  /** The name to expect in its certificate, where `server` is an address. */
  readonly host?: string | undefined;
  readonly authority: string | undefined;
  readonly certificate?: string | undefined;
  readonly key?: string | undefined;
  readonly token?: string | undefined;
}

type Kubeconfig = z.infer<typeof kubeconfigSchema>;

interface Parsed {
  readonly config: Kubeconfig;
  readonly cluster: Kubeconfig["clusters"][number]["cluster"];
  readonly user: Kubeconfig["users"][number]["user"] | undefined;
}

function parse(text: string): Parsed | undefined {
  // The parser's findings are dropped, since they may quote the text.
  const config = kubeconfigSchema.safeParse(parseDocuments(text, "").value?.[0]?.value).data;
  const { context } =
    config?.contexts.find(({ name }) => name === config["current-context"]) ?? config?.contexts[0] ?? {};
  const cluster = config?.clusters.find(({ name }) => name === context?.cluster)?.cluster;
  const user = config?.users.find(({ name }) => name === context?.user)?.user;
  return config && cluster && { config, cluster, user };
}

/** Takes the address and the inline credentials alone: a kubeconfig from a cluster must not name a file or a command. */
export function accessOf(text: string | undefined, { withToken = false } = {}): Access | undefined {
  const { cluster, user = {} } = parse(text ?? "") ?? {};
  if (!cluster) return undefined;
  const { server, "tls-server-name": host, "certificate-authority-data": authority } = cluster;
  if (withToken) return typeof user.token === "string" ? { server, host, authority, token: user.token } : undefined;
  return { server, host, authority, certificate: user["client-certificate-data"], key: user["client-key-data"] };
}

export function hostOf({ server, host }: Access): string {
  return host ?? new URL(server).hostname;
}

export function kubeconfigOf({ server, host, authority, certificate, key, token }: Access, name = "garden"): string {
  const cluster = { server, "tls-server-name": host, "certificate-authority-data": authority };
  const user = token ? { token } : { "client-certificate-data": certificate, "client-key-data": key };
  return JSON.stringify(singleKubeconfig(name, cluster, user));
}

/** The same kubeconfig with another address, and no name that would override it. */
export function withServer(text: string, server: string): string | undefined {
  const parsed = parse(text);
  if (!parsed) return undefined;
  parsed.cluster.server = server;
  delete parsed.cluster["tls-server-name"];
  return dump(parsed.config, { lineWidth: -1 });
}
