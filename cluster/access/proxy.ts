import ipaddr from "ipaddr.js";

type Environment = Readonly<Record<string, string | undefined>>;

/** The proxy that the environment names for a server, by the rules of Go's HTTP client, which are kubectl's. */
export function proxyFromEnvironment(server: string, env: Environment): string | undefined {
  const url = new URL(server);
  const secure = url.protocol === "https:";
  const variable = (name: string): string => env[name] || env[name.toLowerCase()] || "";
  const proxy = variable(secure ? "HTTPS_PROXY" : "HTTP_PROXY");
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const port = url.port || (secure ? "443" : "80");
  if (!proxy || host === "localhost" || addressOf(host)?.range() === "loopback") return undefined;
  const exemptions = variable("NO_PROXY").toLowerCase().split(",");
  if (exemptions.some((entry) => exempts(entry.trim(), host, port))) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

function addressOf(text: string): ipaddr.IPv4 | ipaddr.IPv6 | undefined {
  return ipaddr.isValid(text) ? ipaddr.process(text) : undefined;
}

function exempts(entry: string, host: string, port: string): boolean {
  if (entry === "*") return true;
  const address = addressOf(host);
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    return address?.kind() === range[0].kind() && address.match(range);
  }
  const [, name = entry, onlyPort = port] = /^\[(.*)\]:(\d+)$/.exec(entry) ?? /^([^:]*):(\d+)$/.exec(entry) ?? [];
  if (name === "" || onlyPort !== port) return false;
  if (address) return addressOf(name)?.toString() === address.toString();
  // With a leading dot it covers the subdomains alone.
  const domain = name.replace(/^\*\./, ".");
  return domain.startsWith(".") ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}
