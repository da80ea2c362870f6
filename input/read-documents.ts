import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import type { Checked } from "../findings/finding";
import { decodeText } from "./decode-text";
import type { Document } from "./document";
import { inputLimits, type TextProblem, tooLarge } from "./input-limits";
import { parseDocuments, refuseFile } from "./parse-documents";
import { quotable } from "./pasted-text";

const causes: Readonly<Record<string, readonly [message: string, fix: string]>> = {
  ENOENT: ["it does not exist", "Check the path. If it is a link, check where it points."],
  ENOTDIR: ["it does not exist", "Check the path."],
  ENAMETOOLONG: ["it does not exist", "Check the path."],
  EISDIR: ["it is a folder", "Name a file."],
  EACCES: ["it may not be read", "Check its permissions."],
};

export function describeReadFailure(failure: unknown): TextProblem {
  const code = failure instanceof Error && "code" in failure ? String(failure.code) : String(failure);
  const [message, fix] = causes[code] ?? [`it cannot be read (${code})`, "Check the path and the file."];
  return { code: "file-unreadable", message, fix };
}

/** A pipe has no size to ask for, so it is read up to the limit. */
function readPipe(descriptor: number): Buffer | undefined {
  const chunks: Buffer[] = [];
  const scratch = Buffer.allocUnsafe(1 << 16);
  for (let total = 0; total <= inputLimits.bytes; ) {
    const length = readSync(descriptor, scratch);
    if (length === 0) return Buffer.concat(chunks);
    chunks.push(Buffer.from(scratch.subarray(0, length)));
    total += length;
  }
  return undefined;
}

/** The bytes of a file or named pipe. `label` names it in findings. */
export function readBytes(file: string, label = file): Checked<Uint8Array> {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    const stats = fstatSync(descriptor);
    if (stats.size > inputLimits.bytes) return refuseFile(label, tooLarge);
    const value = stats.isFile() ? readFileSync(descriptor) : readPipe(descriptor);
    return value ? { value, findings: [] } : refuseFile(label, tooLarge);
  } catch (failure) {
    return refuseFile(quotable(label), describeReadFailure(failure));
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** A file's text. Unlike a caller of `readBytes`, its caller does not keep the bytes alive while it parses. */
export function readText(file: string, label = file): Checked<string> {
  const { value, findings } = readBytes(file, label);
  const text = value && decodeText(value);
  return typeof text === "object" ? refuseFile(label, text) : { value: text, findings };
}

/** All of a stream, such as standard input. It stops just past the size limit, which parsing then reports. */
export async function readStream(stream: AsyncIterable<Uint8Array | string>): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let total = 0;
  for await (const chunk of stream) {
    chunks.push(typeof chunk === "string" ? Buffer.from(chunk) : chunk);
    total += chunk.length;
    // Joining the chunks would double the memory, while untouched zeros take none.
    if (total > inputLimits.bytes) return new Uint8Array(total);
  }
  return Buffer.concat(chunks);
}

/** The documents in a YAML or JSON file, with Lists unwrapped. For text or bytes, see `parseDocuments`. */
export function readDocuments(file: string, label = file): Checked<Document[]> {
  const { value, findings } = readText(file, label);
  return value === undefined ? { value, findings } : parseDocuments(value, label);
}
