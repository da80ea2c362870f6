import type { OutgoingHttpHeaders } from "node:http";
import type { RequestOptions } from "node:https";
import { singleKubeconfig } from "../../objects/single-kubeconfig";
import type { Context } from "./kubeconfig";

/** Gives the headers that a context's user adds to a request, apart from tokens and exec plugins. */
export type UserHeaders = () => Promise<OutgoingHttpHeaders>;

export async function userHeaders(context: Context): Promise<UserHeaders> {
  const { as, "as-uid": uid, "as-groups": groups, "as-user-extra": extra = {}, username, password = "" } = context.user;
  const extras = Object.entries(extra).map(([key, values]) => [`impersonate-extra-${encodeURIComponent(key)}`, values]);
  const fixed = {
    ...(as && { "impersonate-user": as }),
    ...(uid && { "impersonate-uid": uid }),
    ...(groups?.length && { "impersonate-group": groups }),
    ...Object.fromEntries(extras),
    ...(username && { authorization: `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}` }),
  };
  const provided = context.user["auth-provider"] ? await authProvider(context) : undefined;
  return async () => ({ ...fixed, ...(await provided?.()) });
}

/** The client library takes most of a second to load, so only a context that needs it gets it. */
async function authProvider({ cluster: { server }, user }: Context): Promise<UserHeaders> {
  const { KubeConfig } = await import("@kubernetes/client-node");
  const config = new KubeConfig();
  const only = singleKubeconfig("only", { server }, { "auth-provider": user["auth-provider"] });
  config.loadFromString(JSON.stringify(only));
  return async () => {
    const headers: OutgoingHttpHeaders = {};
    const options: RequestOptions = { headers };
    await config.applyToHTTPSOptions(options);
    return headers;
  };
}
