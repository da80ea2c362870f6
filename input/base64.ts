export function fromBase64(encoded: string, encoding: "utf8" | "latin1" = "utf8"): string {
  return Buffer.from(encoded, "base64").toString(encoding);
}

export function base64(content: string | Uint8Array): string {
  return Buffer.from(content).toString("base64");
}
