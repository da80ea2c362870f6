import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { type Finding, warning } from "../../../../findings/finding";
import { isMapping, valueAt } from "../../../../input/document";
import type { KubeObject } from "../../../../objects/kube-object";
import { counted } from "../../../shared/plan/counted";
import { someOf } from "../../../shared/plan/some-of";
import type { WebhookConfiguration } from "../restored-webhooks";
import { deployerKinds, deployerOf } from "../stored-addresses";
import type { Found } from "./census";

/** What is kept of one stored object. A chart's values may hold secrets, so only their keys are ever shown. */
export type Foreseen =
  | { readonly kind: "address"; readonly owner: string; readonly host: string }
  | { readonly kind: "managedSeed"; readonly name: string; readonly shoot: string }
  | { readonly kind: "registration"; readonly name: string; readonly primary: readonly string[] }
  | { readonly kind: "deployment"; readonly name: string; readonly chart: string; readonly values: unknown }
  | { readonly kind: "opaque"; readonly name: string };

const textAt = (value: unknown, path: string): string | undefined =>
  z.string().safeParse(valueAt(value, path.split("."))).data;

const resourcesSchema = z.array(z.object({ kind: z.string(), type: z.string(), primary: z.boolean().default(true) }));

function primaryOf(object: unknown): string[] {
  const resources = resourcesSchema.safeParse(valueAt(object, ["spec", "resources"])).data ?? [];
  return resources.filter(({ primary }) => primary).map(({ kind, type }) => `${kind}/${type}`);
}

function chartOf(helm: unknown): string {
  const [ref, repository, tag, digest] = ["ref", "repository", "tag", "digest"].map((key) =>
    textAt(helm, `ociRepository.${key}`),
  );
  return ref ?? (repository ? `${repository}${tag ? `:${tag}` : ""}${digest ? `@${digest}` : ""}` : "an inline chart");
}

export function foreseenOf({ resource, path: name, object: { json } }: Found): Foreseen[] {
  const kind = deployerKinds.find((each) => resource === `${each.toLowerCase()}s.seedmanagement.gardener.cloud`);
  const controller = /^controller(registration|deployment)s\.core\.gardener\.cloud$/.exec(resource)?.[1];
  if (!kind && !controller) return [];
  if (!json) return [{ kind: "opaque", name: `${resource}/${name}` }];
  if (controller === "registration") return [{ kind: "registration", name, primary: primaryOf(json) }];
  if (!kind) {
    // A row that was last written as v1beta1 has its chart under `providerConfig`.
    const helm = valueAt(json, ["helm"]) ?? valueAt(json, ["providerConfig"]);
    return [{ kind: "deployment", name, chart: chartOf(helm), values: valueAt(helm, ["values"]) }];
  }
  const { host } = deployerOf(kind, json);
  const shoot = kind === "ManagedSeed" && textAt(json, "spec.shoot.name");
  return [
    ...(host ? [{ kind: "address", owner: `${kind} ${name}`, host } as const] : []),
    ...(shoot ? [{ kind: "managedSeed", name, shoot } as const] : []),
  ];
}

/** What the cut-over will meet in the restored garden. */
export interface Foresight {
  /** Null if the scratch API server was not started. */
  readonly webhooks: readonly { configuration: string; name: string; target: string; failurePolicy: string }[] | null;
  /** `served` tells whether the new gateway answers to that name. */
  readonly gardenletAddresses: readonly { owner: string; host: string; served: boolean }[];
  readonly managedSeeds: readonly { name: string; shoot: string }[];
  readonly overwritten: readonly { name: string; changes: readonly string[] }[];
}

export interface ForesightInput {
  readonly foreseen: readonly Foreseen[];
  readonly webhooks: readonly WebhookConfiguration[] | undefined;
  readonly extensions: readonly KubeObject[];
  readonly hosts: readonly string[];
}

export function foresee(input: ForesightInput): { foresight: Foresight; findings: Finding[] } {
  const { foreseen, webhooks, hosts } = input;
  const all = <K extends Foreseen["kind"]>(kind: K): Extract<Foreseen, { kind: K }>[] =>
    foreseen.filter((each): each is Extract<Foreseen, { kind: K }> => each.kind === kind);
  // The operator registers only an Extension that has a chart for the seeds.
  const extensions = input.extensions.filter((each) => valueAt(each, ["spec", "deployment", "extension", "helm"]));
  const foresight = {
    webhooks: webhooks?.flatMap(webhooksOf) ?? null,
    gardenletAddresses: all("address").map(({ owner, host }) => ({ owner, host, served: hosts.includes(host) })),
    managedSeeds: all("managedSeed").map(({ name, shoot }) => ({ name, shoot })),
    overwritten: extensions.flatMap((extension) => {
      const { name } = extension.metadata;
      const [registration] = all("registration").filter((each) => each.name === name);
      const [deployment] = all("deployment").filter((each) => each.name === name);
      return registration || deployment ? [{ name, changes: changesOf(extension, registration, deployment) }] : [];
    }),
  };
  const opaque = all("opaque").map(({ name }) => name);
  const message = `${counted(opaque.length, "object")} stored as protobuf could not be looked into: ${someOf(opaque, 3)}`;
  const findings = [
    ...extensions.flatMap((extension) => all("registration").flatMap((each) => checkRival(extension, each))),
    ...(opaque.length > 0
      ? [warning("rows-unseen", "backup", message, "Check their addresses and charts in the legacy garden.")]
      : []),
  ];
  return { foresight, findings };
}

function webhooksOf({ metadata, webhooks }: WebhookConfiguration): NonNullable<Foresight["webhooks"]> {
  return webhooks.map(({ name, failurePolicy, clientConfig }) => {
    const [url, namespace, service] = ["url", "service.namespace", "service.name"].map((at) =>
      textAt(clientConfig, at),
    );
    // A URL's path may be a secret.
    const target = url ? (URL.parse(url)?.host ?? "") : `Service ${namespace}/${service}`;
    return { configuration: metadata.name, name, target, failurePolicy };
  });
}

type Registration = Extract<Foreseen, { kind: "registration" }>;

function changesOf(
  extension: KubeObject,
  registration: Registration | undefined,
  deployment: Extract<Foreseen, { kind: "deployment" }> | undefined,
): string[] {
  const wanted = valueAt(extension, ["spec", "deployment", "extension"]);
  const chart = chartOf(valueAt(wanted, ["helm"]));
  const [before = {}, after = {}] = [deployment?.values, valueAt(wanted, ["values"])].map((values) =>
    isMapping(values) ? values : {},
  );
  const keys = Object.keys({ ...before, ...after }).filter((key) => !isDeepStrictEqual(before[key], after[key]));
  const dropped = registration?.primary.filter((each) => !primaryOf(extension).includes(each)) ?? [];
  return [
    ...(deployment ? [] : [`its ControllerDeployment becomes ${extension.metadata.name}, with chart ${chart}`]),
    ...(deployment && deployment.chart !== chart ? [`the chart changes from ${deployment.chart} to ${chart}`] : []),
    ...(deployment && keys.length > 0 ? [`the values change under ${someOf(keys)}`] : []),
    ...(dropped.length > 0 ? [`it no longer serves ${someOf(dropped)}`] : []),
  ];
}

function checkRival(extension: KubeObject, { name, primary }: Registration): Finding[] {
  const shared = primaryOf(extension).filter((each) => primary.includes(each));
  if (name === extension.metadata.name || shared.length === 0) return [];
  const message = `ControllerRegistration ${name} already serves ${someOf(shared)}, and the garden admits no second one`;
  const fix = `Name the Extension ${name}, so that it takes that registration over.`;
  return [warning("registration-rival", `Extension ${extension.metadata.name}`, message, fix)];
}
