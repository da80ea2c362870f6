import { isUtf8 } from "node:buffer";
import { decode } from "whatwg-encoding";
import { inputLimits, type TextProblem, tooLarge } from "./input-limits";

const notText = {
  code: "input-encoding",
  message: "it is not text in UTF-8, or in UTF-16 with a byte order mark",
  fix: "Give a YAML or JSON file, unpacked and saved as UTF-8.",
} as const;

/** Text with LF line ends and no byte order marks. Like kubectl, this reads UTF-8 unless a mark says UTF-16. */
export function decodeText(input: Uint8Array | string): string | TextProblem {
  if (input.length > inputLimits.bytes) return tooLarge;
  // The start of a binary file shows what it is, and decoding all of it would take thrice its size.
  if (typeof input !== "string" && decode(input.subarray(0, 4096), "UTF-8").includes("\0")) return notText;
  let text = typeof input === "string" ? input : decode(input, "UTF-8");
  if (text.includes("\0")) return notText;
  const invalid = typeof input === "string" || isUtf8(input) ? -1 : text.indexOf("\ufffd");
  if (invalid >= 0) return { ...notText, line: text.slice(0, invalid).split("\n").length };
  if (text.includes("\r")) text = text.replace(/\r\n?/g, "\n");
  // Files that were joined keep a mark at the start of each part.
  return text.includes("\ufeff") ? text.replace(/^\ufeff+/gm, "") : text;
}
