import { kinds } from "../../cluster/kinds";
import { readGatewayAccess } from "../../cluster/migration/garden-access";
import { GardenClient } from "../../cluster/migration/garden-client";
import { readSeeds } from "../../cluster/migration/garden-content";
import { type Gardenlet, moveGardenlet, readGardenlets } from "../../cluster/migration/gardenlets";
import { readLabelledSecrets } from "../../cluster/migration/read-preflight";
import { type Position, readPosition } from "../../cluster/migration/read-state";
import { gardenNamespace } from "../../plan/garden/garden-plan";
import { importLabel } from "../../plan/garden/operator-marks";
import { importSecretName } from "../../plan/migration/import-secrets";
import { nextSwitch, type SwitchAction, type SwitchFacts } from "../../plan/migration/next-switch";
import { writesDns } from "../../plan/migration/target-garden";
import type { Phase, Run } from "./phase";

interface SwitchState extends Position {
  readonly facts: SwitchFacts;
  readonly gardenlets: readonly Gardenlet[];
}

async function read(run: Run): Promise<SwitchState> {
  const source = await run.clusters.source(run.cluster);
  const [position, labelled] = await Promise.all([readPosition(source), readLabelledSecrets(source)]);
  const { record, garden } = position;
  const moving = record?.switch && !record.switch.seedsBackAt;
  const gardenlets = moving ? await readGardenlets(run) : [];
  const facts = {
    now: new Date().toISOString(),
    record,
    lacksDns: run.target.hasDns && !writesDns(garden),
    unmovedGardenlets: gardenlets.filter(({ arrived }) => !arrived).map(({ entry }) => entry.cluster),
    seeds: moving ? await GardenClient.with("new garden", await readGatewayAccess(run), readSeeds) : undefined,
    mayBeMissing: run.from.mayBeMissing,
    labelledImports: labelled.flatMap(({ metadata: { name, labels } }) =>
      name === importSecretName(labels?.[importLabel] ?? "") ? [name] : [],
    ),
  };
  return { ...position, facts, gardenlets };
}

/** `addDns` writes the Garden with its DNS settings, and waits until it is ready. */
export function switchOver(addDns: () => Promise<unknown>): Phase<SwitchState, SwitchAction> {
  return {
    subject: "the switch",
    read,
    decide: ({ facts }) => nextSwitch(facts),

    async perform(action, { gardenlets }, run) {
      if (action.type === "addDns") {
        await addDns();
      } else if (action.type === "moveGardenlet") {
        const gardenlet = gardenlets.find(({ entry, arrived }) => entry.cluster === action.cluster && !arrived);
        if (gardenlet) await moveGardenlet(run, gardenlet);
      } else {
        const patch = { metadata: { labels: { [importLabel]: null } } };
        const client = await run.clusters.client(run.cluster);
        await client.mergePatch(kinds.secret, { namespace: gardenNamespace, name: action.secret }, patch);
      }
    },
  };
}
