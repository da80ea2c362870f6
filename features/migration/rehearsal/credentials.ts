import { generateKeyPair, randomBytes, sign } from "node:crypto";
import { promisify } from "node:util";
import forge from "node-forge";

const hourMs = 3_600_000;

export async function newKey(): Promise<string> {
  const { privateKey } = await promisify(generateKeyPair)("rsa", { modulusLength: 2048 });
  return privateKey.export({ type: "pkcs1", format: "pem" }).toString();
}

/** A certificate for `key` from the imported CA, as the operator would issue it, but for two hours. */
export function servingCertificate(authority: { certificate: string; key: string }, key: string, host: string): string {
  const certificate = forge.pki.createCertificate();
  const { n, e } = forge.pki.privateKeyFromPem(key);
  certificate.publicKey = forge.pki.setRsaPublicKey(n, e);
  certificate.serialNumber = `01${randomBytes(15).toString("hex")}`;
  certificate.validity.notBefore = new Date(Date.now() - hourMs);
  certificate.validity.notAfter = new Date(Date.now() + 2 * hourMs);
  certificate.setSubject([{ name: "commonName", value: "shootwright-rehearsal" }]);
  // forge reads UTF-8 as bytes, and encodes it again when it writes.
  const issuer = forge.pki.certificateFromPem(authority.certificate).subject.attributes;
  const isUtf8 = ({ valueTagClass }: forge.pki.CertificateField): boolean =>
    Number(valueTagClass) === forge.asn1.Type.UTF8;
  certificate.setIssuer(
    issuer.map((each) => (isUtf8(each) ? { ...each, value: forge.util.decodeUtf8(String(each.value)) } : each)),
  );
  certificate.setExtensions([
    { name: "extKeyUsage", serverAuth: true },
    { name: "subjectAltName", altNames: [{ type: 2, value: host }] },
  ]);
  certificate.sign(forge.pki.privateKeyFromPem(authority.key), forge.md.sha256.create());
  return forge.pki.certificateToPem(certificate);
}

export interface TokenSettings {
  readonly key: string;
  readonly issuer: string;
  readonly audiences: readonly string[];
}

/** What the legacy kube-apiserver would issue for `default/default`. Asking it would be a write in its audit log. */
export function legacyToken({ key, issuer, audiences }: TokenSettings, uid: string): string {
  const now = Math.floor(Date.now() / 1000);
  const claims = {
    iss: issuer,
    aud: audiences,
    sub: "system:serviceaccount:default:default",
    iat: now,
    nbf: now,
    exp: now + 3600,
    "kubernetes.io": { namespace: "default", serviceaccount: { name: "default", uid } },
  };
  const signed = [{ alg: "RS256" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${sign("sha256", Buffer.from(signed), key).toString("base64url")}`;
}
