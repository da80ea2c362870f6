/** A kubeconfig whose one cluster, user and context share a name. */
export function singleKubeconfig(name: string, cluster: object, user: object): object {
  return {
    apiVersion: "v1",
    kind: "Config",
    "current-context": name,
    contexts: [{ name, context: { cluster: name, user: name } }],
    clusters: [{ name, cluster }],
    users: [{ name, user }],
  };
}
