export const credentialCodes = {
  "credentials-mapping-invalid":
    "A provider's key mapping in the landscape is empty, contradicts itself or copies `userData`",
  "credentials-provider-unknown": "The shoot's provider is not named, or has no key mapping",
  "credentials-source-missing": "The secret that holds the shoot's login does not exist",
  "credentials-source-incomplete": "That secret lacks a key that the provider needs",
  "credentials-source-ambiguous": "The shoot's Workers or its secret give more than one login",
  "credentials-secret-immutable": "A class secret is stale, but immutable",
  "credentials-outrank-source":
    "The driver prefers the class secret's keys, so a rotation by Gardener alone does not reach it",
  "credentials-static-leftover": "The shoot uses workload identity, but a class secret still holds static keys",
  "credentials-reference-missing": "The shoot uses workload identity, but a class has no `credentialsSecretRef`",
  "credentials-write-failed": "A stale class secret could not be written",
  "credentials-by-reference": "Left alone: its classes take their credentials from `credentialsSecretRef`",
  "credentials-secret-unused": "Left alone: it holds no credentials, and no MachineClass uses it",
  "credentials-workload-identity": "Left alone: the shoot uses workload identity",
  "credentials-provider-excluded": "Left alone: the landscape turns its provider off",
};
