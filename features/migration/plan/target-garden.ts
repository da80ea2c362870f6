import { z } from "zod";
import type { FieldPath } from "../../../findings/field-path";
import { sha256 } from "../../../gardener/hash";
import { isMapping, valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import { fieldAt, gardenPaths, gatewayHosts } from "../../garden/plan/garden-facts";

const texts = z.array(z.string());

/** What a migration needs to know of the Garden that is to be. */
export const targetGardenSchema = z.object({
  name: z.string(),
  gardenerVersion: z.string(),
  kubernetesVersion: z.string(),
  clusterIdentity: z.string(),
  /** The names in the gateway's certificate; the first is the one that gardenlets get. */
  hosts: texts,
  /** Those of them that are served with another certificate than the imported CA's. */
  sniPatterns: texts,
  issuers: texts,
  audiences: texts,
  encryptedResources: texts,
  encryptionProviders: z.object({ "kube-apiserver": z.string(), "gardener-apiserver": z.string() }),
  hasDns: z.boolean(),
  enablesVpa: z.boolean().optional(),
  /** For its backup bucket. */
  hasRegion: z.boolean().optional(),
  /** Of its spec and the operator's version: a dry run proves these and no others. */
  digest: z.string().optional(),
  backup: z.object({ provider: z.string(), bucketName: z.string(), secret: z.string() }).optional(),
});

export type TargetGarden = z.infer<typeof targetGardenSchema>;

const kubeApiServerPath = ["spec", "virtualCluster", "kubernetes", "kubeAPIServer"];
const gardenerApiServerPath = ["spec", "virtualCluster", "gardener", "gardenerAPIServer"];
const settingsPath = ["spec", "runtimeCluster", "settings"];
const loadBalancerAnnotationsPath = [...settingsPath, "loadBalancerServices", "annotations"];
const backupPath = gardenPaths.backup;

export function targetGardenOf(garden: KubeObject, gardenerVersion: string): TargetGarden {
  const text = (...path: FieldPath): string => fieldAt(garden, path)?.text ?? "";
  const list = (...path: FieldPath): string[] | undefined => texts.safeParse(valueAt(garden, path)).data;
  const hosts = gatewayHosts(garden);
  const tokens = [...kubeApiServerPath, "serviceAccountConfig"];
  const provider = (server: FieldPath): string => text(...server, "encryptionConfig", "provider", "type") || "aescbc";
  return {
    name: garden.metadata.name,
    gardenerVersion,
    kubernetesVersion: text(...gardenPaths.kubernetesVersion),
    clusterIdentity: text(...gardenPaths.clusterIdentity),
    hosts,
    sniPatterns: list(...kubeApiServerPath, "sni", "domainPatterns") ?? [],
    issuers: [text(...tokens, "issuer") || `https://${hosts[0]}`, ...(list(...tokens, "acceptedIssuers") ?? [])],
    audiences: [...new Set([...(list(...kubeApiServerPath, "apiAudiences") ?? ["kubernetes"]), "gardener"])],
    encryptedResources: [kubeApiServerPath, gardenerApiServerPath].flatMap(
      (server) => list(...server, "encryptionConfig", "resources") ?? [],
    ),
    encryptionProviders: {
      "kube-apiserver": provider(kubeApiServerPath),
      "gardener-apiserver": provider(gardenerApiServerPath),
    },
    hasDns: writesDns(garden),
    enablesVpa: valueAt(garden, [...settingsPath, "verticalPodAutoscaler", "enabled"]) === true,
    hasRegion: Boolean(text(...backupPath, "region") || text("spec", "runtimeCluster", "provider", "region")),
    digest: sha256(JSON.stringify([gardenerVersion, garden.spec])).slice(0, 16),
    ...(isMapping(valueAt(garden, backupPath)) && {
      backup: {
        provider: text(...backupPath, "provider"),
        bucketName: text(...backupPath, "bucketName"),
        secret: text(...backupPath, "secretRef", "name"),
      },
    }),
  };
}

/** The hosts whose certificate comes from the imported CA, which is all that the old clients trust. */
export function trustedHosts({ hosts, sniPatterns }: TargetGarden): string[] {
  return hosts.filter((host) => !sniPatterns.includes(host) && !sniPatterns.includes(host.replace(/^[^.]+/, "*")));
}

/**
 * The Garden as it is restored. Three members cannot restore one snapshot, and the operator writes DNS records while
 * ETCD is still starting, long before anything is verified.
 */
export function heldBack(garden: KubeObject, { dns }: { readonly dns: boolean }): KubeObject {
  const copy = structuredClone(garden);
  const controlPlane = valueAt(copy, gardenPaths.highAvailability.slice(0, -1));
  if (isMapping(controlPlane)) delete controlPlane.highAvailability;
  // The operator's webhook accepts this only with HA.
  const routing = valueAt(copy, [...settingsPath, "topologyAwareRouting"]);
  if (isMapping(routing) && routing.enabled) routing.enabled = false;
  if (dns) return copy;
  if (isMapping(copy.spec)) delete copy.spec.dns;
  const annotations = valueAt(copy, loadBalancerAnnotationsPath);
  if (isMapping(annotations)) for (const name of dnsAnnotations(copy)) delete annotations[name];
  return copy;
}

/** Whether this Garden gets DNS records written, by the operator or by a controller that watches the gateway. */
export function writesDns(garden: KubeObject | undefined): boolean {
  return valueAt(garden, ["spec", "dns"]) !== undefined || dnsAnnotations(garden).length > 0;
}

/** Those of external-dns and of Gardener's dns-controller-manager. */
function dnsAnnotations(garden: KubeObject | undefined): string[] {
  return Object.keys(valueAt(garden, loadBalancerAnnotationsPath) ?? {}).filter((name) =>
    /^(external-dns(\.alpha)?\.kubernetes\.io|dns\.gardener\.cloud)\//.test(name),
  );
}
