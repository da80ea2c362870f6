import { type ApiServerName, apiServerNames } from "../../../config/migration";
import { error, type Finding } from "../../../findings/finding";
import { parseVersion } from "../../../gardener/version";
import { hasTrait } from "../../../gardener/version-table";
import { encryptedByDefault, resourceName } from "./encryption";
import type { CutOverRecord } from "./migration-record";
import type { TargetGarden } from "./target-garden";

const settings: Readonly<Record<ApiServerName, string>> = {
  "kube-apiserver": "spec.virtualCluster.kubernetes.kubeAPIServer.encryptionConfig",
  "gardener-apiserver": "spec.virtualCluster.gardener.gardenerAPIServer.encryptionConfig",
};

const gardenerGroups = /\.(authentication|core|operations|security|seedmanagement|settings)\.gardener\.cloud$/;

/** A server's configuration may name the other one's resources, to no effect. */
function stores(server: ApiServerName, resource: string): boolean {
  return resource === "*.*" || gardenerGroups.test(resource) === (server === "gardener-apiserver");
}

/** Whether the Garden's servers would read rows that are under this provider. */
export function checkProvider(subject: string, provider: string, target: TargetGarden): Finding[] {
  const release = parseVersion(target.gardenerVersion);
  if (provider !== "aescbc" && !(release && hasTrait(release, "gardenEncryptionProviders"))) {
    const message = `the legacy side uses ${provider}, but gardener-operator ${target.gardenerVersion} knows only aescbc`;
    const fix = "Upgrade the legacy side to Gardener 1.141 first, or rewrite its encrypted objects with an aescbc key.";
    return [error("encryption-unusable", subject, message, fix)];
  }
  const unfit = apiServerNames.filter((server) => target.encryptionProviders[server] !== provider);
  if (unfit.length === 0) return [];
  const message = `the legacy side uses ${provider}, and the Garden needs that type for both API servers`;
  const fields = unfit.map((server) => `${settings[server]}.provider.type`).join(" and ");
  const fix = `Set ${fields} to ${provider}. Two legacy servers with different providers must be rotated to one first.`;
  return [error("encryption-unusable", subject, message, fix)];
}

/** Whether the Garden's server would decrypt all these resources. */
export function checkResources(server: ApiServerName, resources: readonly string[], target: TargetGarden): Finding[] {
  const known = [...encryptedByDefault, ...target.encryptedResources.map(resourceName)];
  const extra = resources.filter((resource) => stores(server, resource) && !known.includes(resource));
  if (extra.length === 0) return [];
  const message = `the legacy ${server} also encrypts ${extra.join(", ")}, which the new one could not read`;
  const fix = extra.some((resource) => resource.includes("*"))
    ? "A Garden takes no wildcard. Name each resource that it covers, in the legacy configuration and here."
    : `Set it to include [${extra.join(", ")}].`;
  return [error("extra-encrypted-resources", `${settings[server]}.resources`, message, fix)];
}

/** While the legacy side is being stopped: the manifest can be edited until the Garden exists. */
export function checkEncryptionKept({ encryption }: Partial<CutOverRecord>, target: TargetGarden): Finding[] {
  if (!encryption) return [];
  return [
    ...(encryption.provider ? checkProvider("migration", encryption.provider, target) : []),
    ...apiServerNames.flatMap((server) => checkResources(server, encryption.resources.map(resourceName), target)),
  ];
}
