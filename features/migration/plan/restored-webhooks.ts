import { z } from "zod";
import { type Finding, warning } from "../../../findings/finding";
import { encryptedByDefault } from "./encryption";

const texts = z.array(z.string()).default([]);
const webhookSchema = z.looseObject({
  name: z.string(),
  failurePolicy: z.string().default("Fail"),
  rules: z.array(z.looseObject({ operations: texts, apiGroups: texts, resources: texts })).optional(),
  matchConditions: z.array(z.looseObject({ name: z.string() })).optional(),
});

/** A validating or a mutating one. Nothing is dropped, since its webhooks are written back. */
export const webhookConfigurationSchema = z.object({
  metadata: z.object({
    name: z.string(),
    resourceVersion: z.string().optional(),
  }),
  webhooks: z.array(webhookSchema).default([]),
});

export type WebhookConfiguration = z.infer<typeof webhookConfigurationSchema>;
export type Webhook = z.infer<typeof webhookSchema>;

/** With `failurePolicy: Ignore` in its place, the rewrite would still wait for a timeout at each object. */
const suspension = { name: "shootwright-suspended", expression: "false" };

function isSuspended({ matchConditions = [] }: Webhook): boolean {
  return matchConditions.some(({ name }) => name === suspension.name);
}

/**
 * Whether it would refuse the rewrite of all encrypted objects, which is part of a Garden's first reconcile, when it
 * cannot be reached. `extra` are the resources that the Garden encrypts beyond the default ones.
 */
function blocksRewrite({ failurePolicy, rules = [] }: Webhook, extra: readonly string[]): boolean {
  const covers = (list: readonly string[], wanted: string): boolean =>
    list.some((each) => each === wanted || each === "*" || each === "*/*");
  const judges = (name: string): boolean => {
    const [resource = "", ...group] = name.split(".");
    return rules.some(
      ({ operations, apiGroups, resources }) =>
        covers(operations, "UPDATE") && covers(apiGroups, group.join(".")) && covers(resources, resource),
    );
  };
  return failurePolicy === "Fail" && [...encryptedByDefault, ...extra].some(judges);
}

/** The operator runs this one itself, and replaces its configuration before the rewrite. */
function isGardenersOwn({ metadata }: WebhookConfiguration): boolean {
  return metadata.name === "gardener-admission-controller";
}

function blocking(configuration: WebhookConfiguration, extra: readonly string[]): Webhook[] {
  return isGardenersOwn(configuration) ? [] : configuration.webhooks.filter((each) => blocksRewrite(each, extra));
}

/** Its webhooks with the blocking ones suspended. Undefined if that changes nothing. */
export function suspended(configuration: WebhookConfiguration, extra: readonly string[]): Webhook[] | undefined {
  const due = blocking(configuration, extra).filter((each) => !isSuspended(each));
  if (due.length === 0) return undefined;
  return configuration.webhooks.map((each) =>
    due.includes(each) ? { ...each, matchConditions: [...(each.matchConditions ?? []), suspension] } : each,
  );
}

/** Its webhooks as they were before the suspension. Undefined if that changes nothing. */
export function resumed({ webhooks }: WebhookConfiguration): Webhook[] | undefined {
  if (!webhooks.some(isSuspended)) return undefined;
  return webhooks.map(({ matchConditions = [], ...rest }) => {
    const own = matchConditions.filter(({ name }) => name !== suspension.name);
    return { ...rest, ...(own.length > 0 && { matchConditions: own }) };
  });
}

export function checkWebhooks(configurations: readonly WebhookConfiguration[], extra: readonly string[]): Finding[] {
  return configurations.flatMap((configuration) =>
    blocking(configuration, extra).map(({ name }) =>
      warning(
        "webhook-blocks-garden",
        `webhook ${name} of ${configuration.metadata.name}`,
        "it would refuse the Garden's first rewrite of its encrypted objects, so it is suspended in the new garden until the Garden is ready",
        "Make sure that the new garden can reach it afterwards, or that an Extension's admission replaces it.",
      ),
    ),
  );
}
