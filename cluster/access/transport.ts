import { setMaxListeners } from "node:events";
import http from "node:http";
import https from "node:https";
import { isIP } from "node:net";
import { checkServerIdentity, createSecureContext } from "node:tls";
import { hostAuthorities } from "./host-authorities";
import type { Context } from "./kubeconfig";

/** A client certificate and its key, in PEM. */
export type Identity = Pick<https.RequestOptions, "cert" | "key">;

/** The kept-alive sockets to one API server, direct or through a proxy, with TLS as kubectl does it. */
export class Transport {
  /** By client certificate, since an exec plugin may issue another. */
  readonly #agents = new Map<string, http.Agent>();
  readonly #closing = new AbortController();

  constructor(private readonly cluster: Context["cluster"]) {
    setMaxListeners(Infinity, this.#closing.signal);
  }

  agentFor(identity: Identity): http.Agent {
    const name = `${identity.cert}${identity.key}`;
    const agent = this.#agents.get(name) ?? this.#newAgent(identity);
    this.#agents.set(name, agent);
    return agent;
  }

  close(): void {
    this.#closing.abort();
    for (const agent of this.#agents.values()) agent.destroy();
  }

  #serverTls(identity: Identity): https.AgentOptions {
    const { server, "tls-server-name": given, "proxy-url": proxy } = this.cluster;
    if (!server.startsWith("https:")) return {};
    const own = this.#ownAuthorities();
    const tls = this.#tls(own.length > 0 ? own : hostAuthorities(), identity);
    const name = given || new URL(server).hostname.replace(/^\[|\]$/g, "");
    if (!isIP(name)) return { ...tls, ...(given && { servername: given }) };
    // An address is never sent as a server name, and without one Node would expect the name of the proxy.
    if (!given && !proxy) return tls;
    return { ...tls, checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate) };
  }

  #newAgent(identity: Identity): http.Agent {
    const { server, "proxy-url": proxy } = this.cluster;
    const tls = this.#serverTls(identity);
    if (!proxy)
      return new (server.startsWith("https:") ? https : http).Agent({ keepAlive: true, maxSockets: 32, ...tls });
    const agent = this.#proxyAgent(proxy, identity);
    // What its constructor takes is for the way to the proxy.
    Object.assign(agent.options, tls);
    return agent;
  }

  #proxyAgent(proxy: string, identity: Identity): http.Agent & { readonly options: object } {
    if (proxy.startsWith("socks")) {
      const { SocksProxyAgent }: typeof import("socks-proxy-agent") = require("socks-proxy-agent");
      // Go leaves it to a SOCKS proxy to look the name up, which the library does only for socks5h.
      return new SocksProxyAgent(proxy.replace(/^socks5:/, "socks5h:"), { keepAlive: true });
    }
    const { HttpsProxyAgent }: typeof import("https-proxy-agent") = require("https-proxy-agent");
    const tls = proxy.startsWith("https:") && this.#tls([...this.#ownAuthorities(), ...hostAuthorities()], identity);
    // The agent does not count a socket as its own before the proxy has answered.
    return new HttpsProxyAgent(proxy, { keepAlive: true, signal: this.#closing.signal, ...tls });
  }

  #ownAuthorities(): string[] {
    const data = this.cluster["certificate-authority-data"];
    return data ? [Buffer.from(data, "base64").toString()] : [];
  }

  /** Left to Node, every socket would parse the certificates and the key again, which takes longer than a request. */
  #tls(ca: string[], identity: Identity) {
    return {
      // Go trusts every certificate that it is given, whether or not it is a root.
      secureContext: createSecureContext({ ca, ...identity, allowPartialTrustChain: true }),
      ...(this.cluster["insecure-skip-tls-verify"] === true && { rejectUnauthorized: false }),
    };
  }
}
