import { gzipSync } from "node:zlib";
import { releaseContent } from "../../features/garden/read/helm-release";
import { publicKeys } from "../../features/nodes/read/public-keys";
import { POOL_HASHES_SECRET } from "../../gardener/pool-hashes";
import { base64 } from "../../input/base64";
import type { KubeObject } from "../../objects/kube-object";
import { secretText } from "../../objects/secret-data";
import type { Fields } from "./shape";
import type { Tokens } from "./tokens";

/** What is kept of a Secret's data: tokens, but for the few entries that are public. */
export function secretDataShape(secret: KubeObject, tokens: Tokens): Fields {
  const { name, labels } = secret.metadata;
  if (labels?.owner === "helm") return { release: () => helmRecord(secret, tokens) };
  const key = name === POOL_HASHES_SECRET ? "pools" : publicKeys.get(labels?.name ?? "");
  const isPublic = key !== undefined && !secretText(secret, key)?.includes("PRIVATE KEY");
  return { "*": tokens.data, ...(isPublic && { [key]: true }) };
}

/** A record in Helm's own encoding, with the names of the release's objects and nothing of their content. */
function helmRecord(secret: KubeObject, tokens: Tokens): string {
  const { objects, values } = releaseContent(secret);
  const record = { manifest: JSON.stringify(objects), config: tokens.unlessPublished(values) };
  return base64(gzipSync(JSON.stringify(record)).toString("base64"));
}
