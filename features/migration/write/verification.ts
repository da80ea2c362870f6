import { z } from "zod";
import { ClusterError, Unreachable } from "../../../cluster/api-error";
import type { Item } from "../../../cluster/api-requests";
import { retryOnConflict } from "../../../cluster/retry-on-conflict";
import { waitFor } from "../../../cluster/wait";
import { sha256 } from "../../../gardener/hash";
import { secretData } from "../../../objects/secret-data";
import type { Access } from "../../garden/plan/kubeconfig";
import { fingerprint } from "../plan/key-formats";
import type { Contents } from "../plan/rollback-consent";
import { type Inventory, inventorySchema, type Observations, verify } from "../plan/verification";
import { readGatewayAccess } from "../read/garden-access";
import { GardenClient, seen } from "../read/garden-client";
import { readContents, readSecretDigest, readSeeds, uidsOf } from "../read/garden-content";
import { readOperatorKeys } from "../read/read-preflight";
import { readAttachment, readRecord } from "../read/record-store";
import { type Run, save } from "./phase";
import { resumeWebhooks } from "./suspend-webhooks";

const label = "new garden";

/** Compares the new garden with the inventory, once. Returns the report, or throws with it. */
export async function verifyGarden(run: Run): Promise<readonly string[]> {
  const client = await run.clusters.client(run.cluster);
  const stored = await readRecord(client);
  const { record } = stored;
  if (record?.verified) return record.verified.report;
  const { inventory: note, snapshot, fingerprints = {}, copiedAt } = record?.cutOver ?? {};
  if (!record || record.rollback || !note || !snapshot || !copiedAt)
    throw new ClusterError("there is no cut-over to verify");
  const inventory = await readAttachment(client, "inventory", inventorySchema, note.parts);
  if (sha256(JSON.stringify(inventory)) !== note.digest)
    throw new ClusterError("the stored inventory is not the one that was taken");
  const access = await awaitGateway(run);
  // First, so that it does not count as a write since the verification. A garden that refuses us fails below.
  const resumption = await seen(resume(access));
  const { contents, ...observations } = await observe(run, access, inventory);
  const { passed, report } = verify(
    { fingerprints, inventory, snapshot, mayBeMissing: run.from.mayBeMissing },
    observations,
  );
  if (!passed) {
    const advice =
      "No client was sent to the new garden, and the legacy volume is untouched. Set `rollback: true` to go back. " +
      "List an object that was deleted on purpose under migrateFrom.mayBeMissing.";
    throw new ClusterError([...report, advice].join("\n"));
  }
  if ("fault" in resumption) throw new ClusterError(`its webhooks could not be resumed: ${resumption.fault}`);
  const seeds = await GardenClient.with(label, access, readSeeds);
  const heartbeats = Object.fromEntries(inventory.readySeeds.map((name) => [name, seeds[name]?.heartbeat ?? ""]));
  // Without its contents, any rollback needs an approval.
  const verified = { at: new Date().toISOString(), report: [...report], heartbeats, contents };
  await save(run, stored, { ...record, verified });
  run.log("info", report.join("\n"));
  return report;
}

function resume(access: Access): Promise<unknown> {
  return GardenClient.with(label, access, (garden) => retryOnConflict(() => resumeWebhooks(garden)));
}

/** A killed run's note of its verification may have arrived just after this run suspended them. */
export async function ensureWebhooksResumed(run: Run): Promise<void> {
  await resume(await awaitGateway(run));
}

/** A load balancer may take its time. A refusal of our certificate, or ours of its, is a result and not waited out. */
function awaitGateway(run: Run): Promise<Access> {
  const options = { subject: "the gateway", timeoutSeconds: run.from.timeoutSeconds, progress: run.progress };
  return waitFor(options, async () => {
    const access = await readGatewayAccess(run);
    await GardenClient.with(label, access, (garden) => garden.request("GET", "/version")).catch((error) => {
      if (error instanceof Unreachable) throw error;
    });
    return { done: access };
  });
}

async function observe(
  run: Run,
  access: Access,
  inventory: Inventory,
): Promise<Observations & { contents?: Contents }> {
  const source = await run.clusters.source(run.cluster);
  const fingerprints: Record<string, string[]> = {};
  for (const secret of await readOperatorKeys(source)) {
    const name = secret.metadata.labels?.name ?? "";
    fingerprints[name] = [...(fingerprints[name] ?? []), fingerprint(secretData(secret))];
  }
  // Discovery is open to whoever is signed in, and to nobody else.
  const signIn = (garden: GardenClient) => seen(garden.request("GET", "/api"));
  const token = await GardenClient.with(
    label,
    { ...access, token: await readAttachment(source, "token", z.string()) },
    signIn,
  );
  return GardenClient.with(label, access, async (garden) => {
    const lists = new Map<string, Promise<Item[]>>();
    const list = (url: string): Promise<Item[]> => {
      const items = lists.get(url) ?? garden.list(url);
      lists.set(url, items);
      return items;
    };
    const read = async ([resource, { url }]: [string, { url: string }]) => [
      resource,
      await seen(list(url).then(uidsOf)),
    ];
    const [certificate, secret, uids, contents] = await Promise.all([
      signIn(garden),
      inventory.secret ? seen(readSecretDigest(garden, inventory.secret.path)) : { value: undefined },
      Promise.all(Object.entries(inventory.resources).map(read)),
      seen(readContents(garden, list)),
    ]);
    return {
      fingerprints,
      certificate,
      token,
      secret,
      uids: Object.fromEntries(uids),
      ...("value" in contents && { contents: contents.value }),
    };
  });
}
