import { kinds } from "../../../cluster/kinds";
import { gardenNamespace } from "../../garden/plan/garden-plan";
import { importLabel } from "../../garden/plan/operator-marks";
import { importSecretName } from "../plan/import-secrets";
import { nextSwitch, type SwitchAction, type SwitchFacts } from "../plan/next-switch";
import { redirectPatch } from "../plan/stored-addresses";
import { writesDns } from "../plan/target-garden";
import { readGatewayAccess } from "../read/garden-access";
import { GardenClient } from "../read/garden-client";
import { readSeeds } from "../read/garden-content";
import { type Gardenlet, readGardenlets } from "../read/gardenlets";
import { deployerUrl, readRedirects } from "../read/read-deployers";
import { readLabelledSecrets } from "../read/read-preflight";
import { type Position, readPosition } from "../read/read-state";
import type { Phase, Run } from "./phase";
import { moveGardenlet } from "./point-gardenlet";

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
  const [seeds, redirects = []] = moving
    ? await GardenClient.with("new garden", await readGatewayAccess(run), (client) =>
        Promise.all([readSeeds(client), readRedirects(run, client)]),
      )
    : [];
  const facts = {
    now: new Date().toISOString(),
    record,
    lacksDns: run.target.hasDns && !writesDns(garden),
    unmovedGardenlets: gardenlets.filter(({ arrived }) => !arrived).map(({ entry }) => entry.cluster),
    redirects,
    seeds,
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
      } else if (action.type === "redirect") {
        await GardenClient.with("new garden", await readGatewayAccess(run), (garden) =>
          garden.request("PATCH", deployerUrl(action.redirect), redirectPatch(action.redirect, run.target)),
        );
      } else {
        const patch = { metadata: { labels: { [importLabel]: null } } };
        const client = await run.clusters.client(run.cluster);
        await client.mergePatch(kinds.secret, { namespace: gardenNamespace, name: action.secret }, patch);
      }
    },
  };
}
