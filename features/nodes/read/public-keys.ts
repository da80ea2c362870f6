/** The one entry of a shoot's secret that nodes need and that is no secret, by the secret's `name` label. */
export const publicKeys = new Map([
  ["ca-bundle", "bundle.crt"],
  ["ca-kubelet-bundle", "bundle.crt"],
  ["ssh-keypair", "id_rsa.pub"],
]);

export const publicSecretNames = [...publicKeys.keys()];
