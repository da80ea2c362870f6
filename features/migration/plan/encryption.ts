import { z } from "zod";
import { parseDocuments } from "../../../input/parse-documents";
import type { Converted } from "./key-formats";

const keyedSchema = z.object({ keys: z.array(z.object({ name: z.coerce.string(), secret: z.string() })) });
const configurationSchema = z.object({
  resources: z.array(
    z.object({ resources: z.array(z.string()), providers: z.array(z.record(z.string(), z.unknown())) }),
  ),
});

export interface Encryption {
  /** Undefined if every resource is stored in plain text. `secret` is the base64 text of the configuration. */
  readonly key: { readonly provider: string; readonly name: string; readonly secret: string } | undefined;
  /** Those that may hold encrypted rows, without a trailing dot. */
  readonly resources: readonly string[];
}

/** What the operator has the two API servers encrypt, whatever the Garden says. */
export const encryptedByDefault = [
  "secrets",
  ...["controllerdeployments", "controllerregistrations", "internalsecrets", "shootstates"].map(
    (resource) => `${resource}.core.gardener.cloud`,
  ),
];

export const plainText: Encryption = { key: undefined, resources: [] };

/** The one key of an EncryptionConfiguration. A key that only decrypts counts too, since rows may still need it. */
export function convertEncryption(text: string): Converted<Encryption> {
  const { value: [document, ...others] = [], findings } = parseDocuments(text, "");
  // The parser's own message may quote the text.
  if (findings[0]?.location?.line) return { fault: `is not valid YAML in line ${findings[0].location.line}` };
  const configuration = others.length === 0 && configurationSchema.safeParse(document?.value).data;
  if (!configuration) return { fault: "is not one EncryptionConfiguration with resources and their providers" };
  const keys = new Map<string, NonNullable<Encryption["key"]>>();
  const resources: string[] = [];
  for (const entry of configuration.resources) {
    for (const [provider, settings] of entry.providers.flatMap((each) => Object.entries(each))) {
      if (provider === "identity") continue;
      const keyed = keyedSchema.safeParse(settings).data;
      if (provider === "kms") return { fault: "uses KMS, whose key cannot be imported" };
      if (!keyed) return { fault: `has a provider ${provider} whose keys do not each have a name and a secret` };
      for (const key of keyed.keys) keys.set(JSON.stringify([provider, key]), { provider, ...key });
      resources.push(...entry.resources.map((resource) => resource.replace(/\.$/, "")));
    }
  }
  const [key, ...more] = keys.values();
  if (more.length > 0) return { fault: `has ${keys.size} keys, but only one can be imported` };
  if (key && !(z.base64().safeParse(key.secret).success && [16, 24, 32].includes(atob(key.secret).length))) {
    return { fault: "has a key that is not the base64 text of 16, 24 or 32 bytes" };
  }
  return { value: { key, resources: [...new Set(resources)] } };
}
