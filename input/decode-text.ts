import { isUtf8 } from "node:buffer";
import { inputLimits, type TextProblem, tooLarge } from "./input-limits";

function isWide(bytes: Buffer, order: "le" | "be"): boolean {
  const [low, high] = order === "le" ? [bytes[0], bytes[1]] : [bytes[1], bytes[0]];
  // Without a byte order mark, the first character is ASCII, as YAML itself assumes.
  return bytes.length % 2 === 0 && ((low === 0xff && high === 0xfe) || (low !== 0 && high === 0));
}

function decode(bytes: Buffer): string | TextProblem {
  if (isWide(bytes, "le")) return bytes.toString("utf16le");
  if (isWide(bytes, "be")) return Buffer.from(bytes).swap16().toString("utf16le");
  const text = bytes.toString("utf8");
  if (isUtf8(bytes) || text.includes("\0")) return text;
  return {
    code: "input-encoding",
    message: "it is neither UTF-8 nor UTF-16",
    fix: "Save the file as UTF-8.",
    line: text.slice(0, text.indexOf("\ufffd")).split("\n").length,
  };
}

/** Text with LF line ends and no byte order marks, from UTF-8 or UTF-16. */
export function decodeText(input: Uint8Array | string): string | TextProblem {
  if (input.length > inputLimits.bytes) return tooLarge;
  let text = typeof input === "string" ? input : decode(Buffer.from(input.buffer, input.byteOffset, input.length));
  if (typeof text !== "string") return text;
  if (text.includes("\0")) {
    return {
      code: "input-encoding",
      message: "it is not text in UTF-8 or UTF-16",
      fix: "Give a YAML or JSON file, unpacked and saved as UTF-8.",
    };
  }
  if (text.includes("\r")) text = text.replace(/\r\n?/g, "\n");
  // Files that were joined keep a mark at the start of each part.
  return text.includes("\ufeff") ? text.replace(/^\ufeff+/gm, "") : text;
}
