import { z } from "zod";
import type { KubeObject } from "../../objects/kube-object";

const name = z.string().optional();
const typed = z.object({ type: name });
const reference = z.object({ kind: z.string(), name: z.string() });
const listOf = <T extends z.ZodType>(entry: T) => z.array(entry).default([]);

const apiServerSchema = z.object({
  admissionPlugins: listOf(z.object({ kubeconfigSecretName: name })),
  structuredAuthentication: z.object({ configMapName: name }).optional(),
  structuredAuthorization: z
    .object({ configMapName: name, kubeconfigs: listOf(z.object({ secretName: name })) })
    .optional(),
});

const specSchema = z.object({
  credentialsBindingName: name,
  secretBindingName: name,
  dns: z
    .object({ providers: listOf(typed.extend({ secretName: name, credentialsRef: reference.optional() })) })
    .optional(),
  networking: typed.optional(),
  extensions: listOf(typed),
  resources: listOf(z.object({ resourceRef: reference })),
  kubernetes: z.object({ kubeAPIServer: apiServerSchema.optional() }).optional(),
  provider: z.object({
    type: z.string(),
    workers: listOf(z.object({ cri: z.object({ containerRuntimes: listOf(typed) }).optional() })),
  }),
});

/** What must be in a garden before it admits a Shoot. Names are of the Shoot's namespace. */
export interface ShootNeeds {
  readonly provider: string;
  readonly credentialsBinding: string | undefined;
  readonly secretBinding: string | undefined;
  readonly secrets: readonly string[];
  readonly configMaps: readonly string[];
  readonly registrations: readonly (readonly [kind: string, type: string | undefined])[];
  readonly managedIssuer: boolean;
}

/** Undefined for a malformed Shoot, which is the garden's to refuse in its own words. */
export function needsOf(shoot: KubeObject): ShootNeeds | undefined {
  const spec = specSchema.safeParse(withoutNulls(shoot.spec)).data;
  if (!spec) return undefined;
  const { type, workers } = spec.provider;
  const dns = spec.dns?.providers ?? [];
  const server = spec.kubernetes?.kubeAPIServer;
  const references = [...spec.resources.map((it) => it.resourceRef), ...dns.flatMap((it) => it.credentialsRef ?? [])];
  const named = (kind: string): string[] => references.filter((it) => it.kind === kind).map((it) => it.name);
  const secrets = [
    ...dns.map((it) => it.secretName),
    ...(server?.admissionPlugins ?? []).map((it) => it.kubeconfigSecretName),
    ...(server?.structuredAuthorization?.kubeconfigs ?? []).map((it) => it.secretName),
  ];
  const configMaps = [server?.structuredAuthentication, server?.structuredAuthorization].map((it) => it?.configMapName);
  const each = (kind: string, entries: readonly z.infer<typeof typed>[]): ShootNeeds["registrations"] =>
    entries.map((entry) => [kind, entry.type]);
  return {
    provider: type,
    credentialsBinding: spec.credentialsBindingName,
    secretBinding: spec.secretBindingName,
    secrets: [...named("Secret"), ...secrets.filter((it) => it !== undefined)],
    configMaps: [...named("ConfigMap"), ...configMaps.filter((it) => it !== undefined)],
    registrations: [
      ...["Infrastructure", "ControlPlane", "Worker"].flatMap((kind) => each(kind, [{ type }])),
      ["Network", spec.networking?.type],
      ...each("DNSRecord", dns),
      ...each("Extension", spec.extensions),
      ...each(
        "ContainerRuntime",
        workers.flatMap(({ cri }) => cri?.containerRuntimes ?? []),
      ),
    ],
    managedIssuer: shoot.metadata.annotations?.["authentication.gardener.cloud/issuer"] === "managed",
  };
}

/** A key whose lines are all commented out is null, and the server takes it as absent. */
function withoutNulls(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value ?? {}), (_, field) => field ?? undefined);
}
