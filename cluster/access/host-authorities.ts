import { rootCertificates } from "node:tls";
import { readText } from "../../input/read-documents";

/** What kubectl trusts without a CA in the kubeconfig, and what Node.js does, in PEM. */
export function hostAuthorities(): string[] {
  const { NODE_EXTRA_CA_CERTS: extra } = process.env;
  return [...systemStore(), ...rootCertificates, ...(extra ? [readText(extra).value ?? ""] : [])];
}

/** It follows `SSL_CERT_FILE` and `SSL_CERT_DIR` as Go does. */
function systemStore(): string[] {
  const { systemCertsSync }: typeof import("system-ca") = require("system-ca");
  try {
    return systemCertsSync();
  } catch {
    // A slim image has no store.
    return [];
  }
}
