import { z } from "zod";
import { valueAt } from "../../../input/document";
import { parseDocuments } from "../../../input/parse-documents";
import type { Converted } from "./key-formats";

const keyedSchema = z.object({ keys: z.array(z.object({ name: z.coerce.string(), secret: z.string() })) });
const configurationSchema = z.object({
  resources: z.array(
    z.object({ resources: z.array(z.string()), providers: z.array(z.record(z.string(), z.unknown())) }),
  ),
});

/** `secret` is the base64 text of the configuration. */
type Key = { readonly provider: string; readonly name: string; readonly secret: string };

export interface Encryption {
  /** Undefined if every resource is stored in plain text. */
  readonly key: Key | undefined;
  /** Those that may hold encrypted rows, without a trailing dot. */
  readonly resources: readonly string[];
  /** The names of the keys that are left behind. */
  readonly dropped?: readonly string[];
}

/** What the operator has the two API servers encrypt, whatever the Garden says. */
export const encryptedByDefault = [
  "secrets",
  ...["controllerdeployments", "controllerregistrations", "internalsecrets", "shootstates"].map(
    (resource) => `${resource}.core.gardener.cloud`,
  ),
];

export const plainText: Encryption = { key: undefined, resources: [] };

/** The core group may be written as a trailing dot. */
export function resourceName(text: string): string {
  return text.replace(/\.$/, "");
}

/**
 * The one key of an EncryptionConfiguration. A key that only decrypts counts too, since rows may still need it, unless
 * `inUse` names the key that they are all under.
 */
export function convertEncryption(text: string, inUse?: string): Converted<Encryption> {
  const { value: [document, ...others] = [], findings } = parseDocuments(text, "");
  // The parser's own message may quote the text.
  if (findings[0]?.location?.line) return { fault: `is not valid YAML in line ${findings[0].location.line}` };
  const configuration = others.length === 0 && configurationSchema.safeParse(document?.value).data;
  if (!configuration) return { fault: "is not one EncryptionConfiguration with resources and their providers" };
  const keys = new Map<string, Key>();
  const writing: Key[] = [];
  const resources: string[] = [];
  for (const entry of configuration.resources) {
    for (const [index, [provider, settings]] of entry.providers.flatMap((each) => Object.entries(each)).entries()) {
      if (provider === "identity") continue;
      const own = keysOf(provider, settings);
      if (!own) return { fault: `has a provider ${provider} whose keys do not each have a name and a secret` };
      for (const key of own) keys.set(JSON.stringify(key), key);
      if (index === 0) writing.push(...own.slice(0, 1));
      resources.push(...entry.resources.map(resourceName));
    }
  }
  const all = [...keys.values()];
  const kept = all.filter(({ name }) => inUse === undefined || name === inUse);
  const fault = choiceFault(kept, writing, inUse);
  if (fault) return { fault };
  const dropped = all.filter((key) => !kept.includes(key)).map(({ name }) => name);
  return { value: { key: kept[0], resources: [...new Set(resources)], ...(dropped.length > 0 && { dropped }) } };
}

function keysOf(provider: string, settings: unknown): Key[] | undefined {
  if (provider === "kms") return [{ provider, name: String(valueAt(settings, ["name"])), secret: "" }];
  return keyedSchema.safeParse(settings).data?.keys.map((key) => ({ provider, ...key }));
}

function choiceFault(kept: readonly Key[], writing: readonly Key[], inUse: string | undefined): string | undefined {
  const [key] = kept;
  if ([...kept, ...writing].some(({ provider }) => provider === "kms")) return "uses KMS, whose key cannot be imported";
  if (kept.length > 1) return `has ${kept.length} keys${inUse ? ` named ${inUse}` : ""}, but only one can be imported`;
  if (!key) return inUse && `has no key named ${inUse}`;
  const other = writing.find(({ name }) => name !== key.name);
  if (other) return `writes new rows with the key ${other.name}, and not with ${key.name}`;
  const fits = z.base64().safeParse(key.secret).success && [16, 24, 32].includes(atob(key.secret).length);
  return fits ? undefined : "has a key that is not the base64 text of 16, 24 or 32 bytes";
}
