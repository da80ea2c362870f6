import { readFileSync } from "node:fs";
import { join } from "node:path";

export function readVectors(name: string) {
  const lines = readFileSync(join(__dirname, `${name}.jsonl`), "utf8").trimEnd();
  return lines.split("\n").map((line) => JSON.parse(line));
}
