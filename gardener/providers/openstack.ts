// Matches generateWorkerPoolHash and reconcilePoolServerGroup of provider-openstack 1.25.0 to 1.59.1.
import { atLeast, type Version } from "../version";
import { Block } from "./block";
import type { Provider, ProviderPool, Value } from "./provider";
import { valuesOf } from "./values";

/** With the value `true`, releases 1.33 to 1.47 go on hashing the whole `providerConfig` at version 1. */
export const PRESERVE_ANNOTATION = "openstack.provider.extensions.gardener.cloud/worker-preserve-hash";

const policyOf = (config: Block): string | undefined => config.within("serverGroup", (it) => it.texts("policy"))[0];

function chosenFields(config: Block): string[] {
  const labels = config.within("machineLabels", (it) => {
    const pair = `${it.textOr("name", "")}=${it.textOr("value", "")}`;
    return it.textOr("triggerRollingOnUpdate", "false") === "true" ? [pair] : [];
  });
  return [...labels.sort(), ...config.texts("additionalSecurityGroups").sort(), ...config.skip("nodeTemplate")];
}

/** Its ID is hashed. A new policy makes a new group, and so does the new form of name. */
function serverGroup({ cloud, kubernetes, providerConfig }: ProviderPool, release: Version): Value[] {
  const policy = policyOf(new Block(providerConfig));
  if (!policy) return [];
  if (cloud?.serverGroup) return valuesOf("providerConfig", [cloud.serverGroup]);
  const renamed = atLeast(release, "1.53") && atLeast(kubernetes, "1.35");
  return [{ field: "providerConfig", text: `${renamed ? "renamed " : ""}server group ${policy}`, standIn: true }];
}

export const openstack: Provider = {
  turns: [
    { release: "1.25.0", gardener: 44 },
    { release: "1.33.0", gardener: 67 },
    { release: "1.42.0", gardener: 103 },
    { release: "1.48.0", gardener: 121 },
    { release: "1.53.0", gardener: 136 },
  ],
  newest: "1.59.1",
  hashVersion2From: "1.42.0",
  hashVersion1GoneFrom: "1.59.1",
  values: (pool, release) => [
    ...serverGroup(pool, release),
    ...valuesOf("providerConfig", atLeast(release, "1.33") ? chosenFields(new Block(pool.providerConfig)) : []),
  ],
  keepsConfigAtVersion1: ({ annotations }, release) =>
    !atLeast(release, "1.33") ||
    (!atLeast(release, "1.48") && annotations?.[PRESERVE_ANNOTATION]?.toLowerCase() === "true"),
  readConfig: (config) => [policyOf(config), chosenFields(config)],
};
