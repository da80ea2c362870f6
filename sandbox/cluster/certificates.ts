import { generateKeyPairSync, randomBytes, sign as signBytes } from "node:crypto";
import { isIP } from "node:net";
import forge from "node-forge";

/** A certificate and its private key, both in PEM. */
export interface KeyPair {
  readonly certificate: string;
  readonly key: string;
}

export interface CertificateRequest {
  readonly commonName: string;
  /** A client's groups. */
  readonly organizations?: readonly string[];
  /** A server's names and addresses. */
  readonly hosts?: readonly string[];
  /** @default 3650; negative for one that has expired */
  readonly validDays?: number;
  /** @default a new key for an authority; for others one key a process, since making one takes a while */
  readonly key?: string;
}

let sharedKey: string | undefined;

/** A new RSA key in PKCS #1 PEM, as Gardener keeps them. */
export function createKey(): string {
  // With an exponent below 65537, OpenSSL leaves out the FIPS checks that take half of its time.
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048, publicExponent: 257 });
  return privateKey.export({ type: "pkcs1", format: "pem" }).toString();
}

/** A root, or with an `issuer` an intermediate. */
export function createAuthority(request: CertificateRequest, issuer?: KeyPair): KeyPair {
  return sign(request, request.key ?? createKey(), issuer, [
    { name: "basicConstraints", cA: true, critical: true },
    { name: "keyUsage", keyCertSign: true, cRLSign: true, digitalSignature: true, critical: true },
  ]);
}

/** A certificate that is good for a client and for a server. */
export function issueCertificate(authority: KeyPair, request: CertificateRequest): KeyPair {
  sharedKey ??= createKey();
  const altNames = (request.hosts ?? []).map((host) => (isIP(host) ? { type: 7, ip: host } : { type: 2, value: host }));
  return sign(request, request.key ?? sharedKey, authority, [
    { name: "keyUsage", digitalSignature: true, keyEncipherment: true, critical: true },
    { name: "extKeyUsage", serverAuth: true, clientAuth: true },
    ...(altNames.length > 0 ? [{ name: "subjectAltName", altNames }] : []),
  ]);
}

/** The line for `authorized_keys`. */
export function sshPublicKey(key: string): string {
  return `${forge.ssh.publicKeyToOpenSSH(publicKeyOf(key)).trim()}\n`;
}

function publicKeyOf(key: string): forge.pki.rsa.PublicKey {
  const { n, e } = forge.pki.privateKeyFromPem(key);
  return forge.pki.setRsaPublicKey(n, e);
}

function sign(request: CertificateRequest, key: string, issuer: KeyPair | undefined, extensions: object[]): KeyPair {
  const dayMs = 86_400_000;
  const days = request.validDays ?? 3650;
  const subject = [
    ...(request.organizations ?? []).map((value) => ({ name: "organizationName", value })),
    { name: "commonName", value: request.commonName },
  ];
  const certificate = forge.pki.createCertificate();
  certificate.publicKey = publicKeyOf(key);
  // The first byte keeps the number positive and its encoding minimal.
  certificate.serialNumber = `01${randomBytes(15).toString("hex")}`;
  certificate.validity.notBefore = new Date(Date.now() + (Math.min(days, 0) - 1) * dayMs);
  certificate.validity.notAfter = new Date(Date.now() + days * dayMs);
  certificate.setSubject(subject);
  certificate.setIssuer(issuer ? forge.pki.certificateFromPem(issuer.certificate).subject.attributes : subject);
  certificate.setExtensions(extensions);
  signWith(certificate, issuer?.key ?? key);
  return { certificate: forge.pki.certificateToPem(certificate).replaceAll("\r\n", "\n"), key };
}

/** forge's own signature is computed in JavaScript, and takes ten times as long. */
function signWith(certificate: forge.pki.Certificate, key: string): void {
  const sha256WithRsa = "1.2.840.113549.1.1.11";
  certificate.signatureOid = sha256WithRsa;
  certificate.siginfo.algorithmOid = sha256WithRsa;
  certificate.signature = "";
  const [content] = forge.pki.certificateToAsn1(certificate).value;
  if (typeof content !== "object") throw new Error("a certificate has no content to sign");
  const bytes = Buffer.from(forge.asn1.toDer(content).getBytes(), "binary");
  certificate.signature = signBytes("sha256", bytes, key).toString("binary");
}
