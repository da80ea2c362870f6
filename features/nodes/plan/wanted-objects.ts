import { sha256 } from "../../../gardener/hash";
import { sortedJson } from "../../../gardener/json-text";
import { POOL_HASHES_SECRET } from "../../../gardener/pool-hashes";
import { base64 } from "../../../input/base64";
import type { KubeObject } from "../../../objects/kube-object";
import { type OscSpec, oscSpecSchema, toWireSpec } from "./content/osc-spec";
import { DIGEST_ANNOTATION, ownerLabels, RECORD_ANNOTATION } from "./marks";
import type { ShootNodes, WantedConfig } from "./shoot-nodes";

/** A shoot's secrets and configs as Kubernetes objects, less the annotations that ask for one reconcile. */
export function wantedObjects({ namespace, poolHashes, accessSecrets, pools }: ShootNodes): KubeObject[] {
  return [
    ...(poolHashes ? [poolHashesSecret(namespace, poolHashes.text)] : []),
    ...accessSecrets,
    ...pools.flatMap(({ provision, reconcile }) =>
      [provision, reconcile].map((config) => configObject(namespace, config)),
    ),
  ];
}

export function poolHashesSecret(namespace: string, pools: string): KubeObject {
  return {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: POOL_HASHES_SECRET, namespace, labels: { persist: "true" } },
    type: "Opaque",
    data: { pools: base64(pools) },
  };
}

export function configObject(namespace: string, { name, labels, record, settings, spec }: WantedConfig): KubeObject {
  const whole = settings ? sortedJson({ ...JSON.parse(record), settings: JSON.parse(settings) }) : record;
  return {
    apiVersion: "extensions.gardener.cloud/v1alpha1",
    kind: "OperatingSystemConfig",
    metadata: {
      name,
      namespace,
      labels: { ...labels, ...ownerLabels },
      annotations: { [RECORD_ANNOTATION]: whole, [DIGEST_ANNOTATION]: specDigest(spec) },
    },
    spec: toWireSpec(spec),
  };
}

/** Parsing puts the fields in the schema's order, whichever way the spec came. */
export function specDigest(spec: OscSpec): string {
  return sha256(JSON.stringify(oscSpecSchema.parse(spec))).slice(0, 16);
}
