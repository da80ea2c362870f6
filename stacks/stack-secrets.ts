import { type Config, runtime } from "@pulumi/pulumi";
import type { SecretConfig } from "../config/secret-ref";

/** The stack's secret config as plain values. A key that was set without `--secret` counts as unset. */
export function stackSecrets(config: Config): SecretConfig {
  const fullKey = (key: string): string => `${config.name}:${key}`;
  const secretKeys: unknown = JSON.parse(process.env.PULUMI_CONFIG_SECRET_KEYS ?? "[]");
  const isSecret = (key: string): boolean => Array.isArray(secretKeys) && secretKeys.includes(fullKey(key));
  return {
    get: (key) => (isSecret(key) ? runtime.getConfig(fullKey(key)) : undefined),
    howToSet: (key) => `pulumi config set --secret ${fullKey(key)}`,
  };
}
