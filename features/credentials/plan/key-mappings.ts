import type { ProviderSettings } from "../../../config/credentials";

/** How one provider's credentials get from `cloudprovider` into a class secret. */
export interface KeyMapping {
  /** Every credential key of `cloudprovider`, with its name in a class secret. */
  readonly keys: Readonly<Record<string, string>>;
  /** The ways to log in, as keys of `cloudprovider`. One of them must be complete. */
  readonly logins: readonly (readonly string[])[];
  /** The driver refuses a secret in which more than one of these has a value. */
  readonly exclusive?: readonly string[];
  /** No credentials, and not in every `cloudprovider`: copied when they are there, and otherwise left as they are. */
  readonly settings?: readonly string[];
  /** Set where the driver reads both spellings of a key: whose spelling it takes if it finds both. */
  readonly prefers?: "class-secret" | "cloudprovider";
  /** The extension writes the key of an unused login as empty. @default false: it is removed */
  readonly emptiesUnused?: boolean;
}

function oneLogin(keys: KeyMapping["keys"], prefers: NonNullable<KeyMapping["prefers"]>): KeyMapping {
  return { keys, logins: [Object.keys(keys)], prefers };
}

function sameNames(logins: KeyMapping["logins"]): Pick<KeyMapping, "keys" | "logins"> {
  return { keys: Object.fromEntries(logins.flat().map((key) => [key, key])), logins };
}

const builtIn: Readonly<Record<string, KeyMapping>> = {
  alicloud: oneLogin(
    { accessKeyID: "alicloudAccessKeyID", accessKeySecret: "alicloudAccessKeySecret" },
    "class-secret",
  ),
  aws: oneLogin({ accessKeyID: "providerAccessKeyId", secretAccessKey: "providerSecretAccessKey" }, "class-secret"),
  azure: oneLogin(
    {
      clientID: "azureClientId",
      clientSecret: "azureClientSecret",
      subscriptionID: "azureSubscriptionId",
      tenantID: "azureTenantId",
    },
    "cloudprovider",
  ),
  gcp: oneLogin({ "serviceaccount.json": "serviceAccountJSON" }, "class-secret"),
  // `metalAPIURL` is left out: it comes from the CloudProfile, whatever `cloudprovider` holds under that name.
  metal: {
    ...sameNames([["metalAPIKey"], ["metalAPIHMac"]]),
    exclusive: ["metalAPIKey", "metalAPIHMac"],
    emptiesUnused: true,
  },
  openstack: {
    ...sameNames([
      ["domainName", "tenantName", "username", "password"],
      ["domainName", "tenantName", "applicationCredentialID", "applicationCredentialSecret"],
      ["domainName", "tenantName", "username", "applicationCredentialName", "applicationCredentialSecret"],
    ]),
    exclusive: ["password", "applicationCredentialSecret"],
    settings: ["authURL", "caCert", "insecure"],
  },
};

export const builtInProviders: readonly string[] = Object.keys(builtIn);

/** False for a provider that the landscape file excludes, and undefined for an unknown one. */
export function mappingOf(provider: string, settings: ProviderSettings): KeyMapping | false | undefined {
  const given = Object.hasOwn(settings, provider) ? settings[provider] : undefined;
  if (given === undefined || given === true) return Object.hasOwn(builtIn, provider) ? builtIn[provider] : undefined;
  return given && { keys: { ...given.keys, ...given.optionalKeys }, logins: [Object.keys(given.keys)] };
}
