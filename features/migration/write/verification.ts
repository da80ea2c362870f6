import { z } from "zod";
import { ClusterError, Unreachable } from "../../../cluster/api-error";
import { waitFor } from "../../../cluster/wait";
import { sha256 } from "../../../gardener/hash";
import { secretData } from "../../../objects/secret-data";
import type { Access } from "../../garden/plan/kubeconfig";
import { fingerprint } from "../plan/key-formats";
import { type Inventory, inventorySchema, type Observations, verify } from "../plan/verification";
import { readGatewayAccess } from "../read/garden-access";
import { GardenClient, seen } from "../read/garden-client";
import { readSecretDigest, readSeeds, readUids } from "../read/garden-content";
import { readOperatorKeys } from "../read/read-preflight";
import { readAttachment, readRecord } from "../read/record-store";
import { type Run, save } from "./phase";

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
  const observations = await observe(run, access, inventory);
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
  const seeds = await GardenClient.with(label, access, readSeeds);
  const heartbeats = Object.fromEntries(inventory.readySeeds.map((name) => [name, seeds[name]?.heartbeat ?? ""]));
  await save(run, stored, { ...record, verified: { at: new Date().toISOString(), report: [...report], heartbeats } });
  run.log("info", report.join("\n"));
  return report;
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

async function observe(run: Run, access: Access, inventory: Inventory): Promise<Observations> {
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
    const read = async ([resource, { url }]: [string, { url: string }]) => [
      resource,
      await seen(readUids(garden, url)),
    ];
    const [certificate, secret, uids] = await Promise.all([
      signIn(garden),
      inventory.secret ? seen(readSecretDigest(garden, inventory.secret.path)) : { value: undefined },
      Promise.all(Object.entries(inventory.resources).map(read)),
    ]);
    return { fingerprints, certificate, token, secret, uids: Object.fromEntries(uids) };
  });
}
