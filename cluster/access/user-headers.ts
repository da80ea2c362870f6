import type { RequestOptions } from "node:https";
import { singleKubeconfig } from "../../objects/single-kubeconfig";
import type { Context } from "./kubeconfig";

/** Adds to a request what its context says, apart from tokens and exec plugins. */
export type ApplyContext = (options: RequestOptions) => Promise<void>;

/** The client library takes most of a second to load, so only a context that needs more than TLS gets it. */
export async function contextApplier(context: Context): Promise<ApplyContext> {
  const { cluster, user } = context;
  if (cluster["proxy-url"] || !cluster.server.startsWith("https:") || user["auth-provider"] || user.username) {
    return libraryApplier(context);
  }
  const decoded = (data: unknown): Buffer => Buffer.from(String(data), "base64");
  const { "certificate-authority-data": authority, "tls-server-name": servername } = cluster;
  const { "client-certificate-data": certificate, "client-key-data": key, as } = user;
  const tls: RequestOptions = {
    ...(authority && { ca: decoded(authority) }),
    ...(Boolean(certificate) && { cert: decoded(certificate) }),
    ...(Boolean(key) && { key: decoded(key) }),
    ...(Boolean(servername) && { servername: String(servername) }),
    ...(cluster["insecure-skip-tls-verify"] === true && { rejectUnauthorized: false }),
  };
  return async (options) => {
    Object.assign(options, tls);
    if (as) options.headers = { ...options.headers, "impersonate-user": String(as) };
  };
}

async function libraryApplier({ cluster, user }: Context): Promise<ApplyContext> {
  const { KubeConfig } = await import("@kubernetes/client-node");
  const config = new KubeConfig();
  // The library refuses plain HTTP, as `kubectl proxy` serves it, without this setting.
  const plain = cluster.server.startsWith("http:") && { "insecure-skip-tls-verify": true };
  const withoutTokens = { ...user, token: undefined, "token-file": undefined, exec: undefined };
  config.loadFromString(JSON.stringify(singleKubeconfig("only", { ...cluster, ...plain }, withoutTokens)));
  return (options) => config.applyToHTTPSOptions(options);
}
