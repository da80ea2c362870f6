import { createPrivateKey, createPublicKey, type KeyObject, X509Certificate } from "node:crypto";
import { sha256 } from "../../../gardener/hash";
import { base64 } from "../../../input/base64";

/** The Secret's data that gardener-operator adopts, as text. */
export type KeyData = Readonly<Record<string, string>>;

/** A fault is a phrase that follows the subject. It never quotes the material. */
export type Converted<T> = { readonly value: T } | { readonly fault: string };

function parseKey(pem: string): KeyObject | undefined {
  try {
    return createPrivateKey(pem);
  } catch {
    return undefined;
  }
}

export function certificatesIn(pem: string): X509Certificate[] {
  try {
    const blocks = pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
    return blocks.map((block) => new X509Certificate(block));
  } catch {
    return [];
  }
}

/** Gardener reads PKCS #1 alone, and finds out only after it has frozen the data in an immutable Secret. */
function convertRsaKey(pem: string): Converted<string> {
  const key = parseKey(pem);
  if (!key) return { fault: "is not an unencrypted private key in PEM" };
  if (key.asymmetricKeyType !== "rsa")
    return { fault: `is an ${key.asymmetricKeyType} key, but Gardener takes only RSA` };
  return { value: key.export({ type: "pkcs1", format: "pem" }).toString() };
}

export function convertAuthority(certificatePem: string, keyPem: string): Converted<KeyData> {
  const [certificate, ...more] = certificatesIn(certificatePem);
  if (!certificate) return { fault: "has no certificate in PEM" };
  if (more.length > 0) return { fault: `is a bundle of ${more.length + 1} certificates, but only one can be imported` };
  if (!certificate.ca) return { fault: "has a certificate that is not a CA's" };
  const key = convertRsaKey(keyPem);
  if ("fault" in key) return { fault: `has a key that ${key.fault}` };
  if (!certificate.checkPrivateKey(createPrivateKey(key.value))) return { fault: "has a key of another certificate" };
  return { value: { "ca.crt": certificate.toString(), "ca.key": key.value } };
}

export function convertSigningKey(pem: string): Converted<KeyData> {
  const key = convertRsaKey(pem);
  if ("fault" in key) return key;
  const publicKey = createPublicKey(key.value).export({ type: "spki", format: "pem" }).toString();
  return { value: { id_rsa: key.value, "id_rsa.pub": publicKey } };
}

/** When gardener-operator renews an imported CA by itself: at 80 % of its life, or ten days before its end. */
export function renewalTime(certificate: X509Certificate): Date {
  const [from, to] = [Date.parse(certificate.validFrom), Date.parse(certificate.validTo)];
  return new Date(Math.min(from + (to - from) * 0.8, to - 10 * 86_400_000));
}

/** Tells key material apart without giving it away, whether it is ours or as the operator stored it. */
export function fingerprint(data: Readonly<Record<string, Uint8Array | string>>): string {
  const text = (key: string): string => Buffer.from(data[key] ?? "").toString();
  const secret = text("encoding") === "none" ? base64(data.secret ?? "") : text("secret");
  const parts = [text("ca.crt"), text("ca.key"), text("id_rsa"), text("key"), secret];
  return sha256(JSON.stringify(parts)).slice(0, 16);
}
