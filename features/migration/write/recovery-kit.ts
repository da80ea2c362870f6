import { createCipheriv, createDecipheriv, createHash, pbkdf2Sync, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { dump } from "js-yaml";
import type { KubeObject } from "../../../objects/kube-object";

// The format of `openssl enc -aes-256-cbc -pbkdf2 -iter 600000`, so that the kit opens years later without this program.
const magic = Buffer.from("Salted__");
const iterations = 600_000;

function keyAndIv(passphrase: string, salt: Buffer): [Buffer, Buffer] {
  const derived = pbkdf2Sync(passphrase, salt, iterations, 48, "sha256");
  return [derived.subarray(0, 32), derived.subarray(32)];
}

function openKit(bytes: Buffer, passphrase: string): string {
  const decipher = createDecipheriv("aes-256-cbc", ...keyAndIv(passphrase, bytes.subarray(8, 16)));
  return Buffer.concat([decipher.update(bytes.subarray(16)), decipher.final()]).toString();
}

export function kitDigest(file: string): string | undefined {
  return existsSync(file) ? createHash("sha256").update(readFileSync(file)).digest("hex") : undefined;
}

/** Writes the objects, and reads them back. A file that is in the way is kept, under a name with its digest. */
export function writeKit(file: string, passphrase: string, objects: readonly KubeObject[]): void {
  const text = dump(
    { apiVersion: "v1", kind: "List", items: objects },
    { lineWidth: -1, skipInvalid: true, noRefs: true },
  );
  const salt = randomBytes(8);
  const cipher = createCipheriv("aes-256-cbc", ...keyAndIv(passphrase, salt));
  const draft = `${file}.draft`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, Buffer.concat([magic, salt, cipher.update(text), cipher.final()]), { mode: 0o600, flush: true });
  if (openKit(readFileSync(draft), passphrase) !== text)
    throw new Error(`${draft} does not read back as it was written`);
  const old = kitDigest(file);
  if (old) renameSync(file, `${file}.${old.slice(0, 8)}`);
  renameSync(draft, file);
}
