import { z } from "zod";

/** Names a secret value that the landscape file must not hold. */
export const secretRefSchema = z.strictObject({
  secretConfig: z
    .string()
    .regex(/^[A-Za-z][A-Za-z0-9_-]*$/, "must be a config key without its namespace, such as seedKubeconfig")
    .describe(
      "A key of the secret stack config: `pulumi config set --secret shootwright:KEY`. " +
        "The CLI reads the variable `SHOOTWRIGHT_SECRET_KEY` in its place, with `_` for `-`.",
    ),
});

export type SecretRef = z.infer<typeof secretRefSchema>;

/** The secret stack config, or what stands for it outside the engine. */
export interface SecretConfig {
  /** Undefined if the key is not set, or not as a secret. */
  get(key: string): string | undefined;
  /** The command that sets the key, for a finding's fix. */
  howToSet(key: string): string;
}

export function secretsFromEnvironment(environment: Readonly<Record<string, string | undefined>>): SecretConfig {
  const variable = (key: string): string => `SHOOTWRIGHT_SECRET_${key.replaceAll("-", "_")}`;
  return { get: (key) => environment[variable(key)], howToSet: (key) => `export ${variable(key)}=...` };
}
