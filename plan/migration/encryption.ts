import { load } from "js-yaml";
import { z } from "zod";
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

export const plainText: Encryption = { key: undefined, resources: [] };

function parse(text: string): z.infer<typeof configurationSchema> | undefined {
  try {
    return configurationSchema.safeParse(load(text)).data;
  } catch {
    // The parser's message quotes the text.
    return undefined;
  }
}

/** The one key of an EncryptionConfiguration. A key that only decrypts counts too, since rows may still need it. */
export function convertEncryption(text: string): Converted<Encryption> {
  const configuration = parse(text);
  if (!configuration) return { fault: "is not an EncryptionConfiguration" };
  const keys = new Map<string, NonNullable<Encryption["key"]>>();
  const resources: string[] = [];
  for (const entry of configuration.resources) {
    for (const [provider, settings] of entry.providers.flatMap((each) => Object.entries(each))) {
      if (provider === "identity") continue;
      const keyed = keyedSchema.safeParse(settings).data;
      if (!keyed) return { fault: `uses the provider ${provider}, whose key cannot be imported` };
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
