import { writeFileSync } from "node:fs";
import { copyJob, snapshotJob } from "../features/migration/plan/job-manifests";
import { routeOf } from "../features/migration/plan/preflight";
import { heldBack } from "../features/migration/plan/target-garden";
import { readLegacy } from "../features/migration/read/read-legacy";
import { preparationStep } from "../features/migration/write/steps";
import { eventually } from "../sandbox/eventually";
import { Rehearsal } from "../sandbox/migration/rehearsal";
import { installOperator, stepArguments } from "../sandbox/migration/without-engine";
import { runProcess } from "../sandbox/processes";
import { Workspace } from "../sandbox/pulumi/workspace";
import { findTool } from "../sandbox/tools/find-tool";
import type { Benchmark } from "./benchmark";

/** The same stops, Jobs and Garden, with no inventory, no record and no look at any result. */
const script = `
set -e
stop() {
  "$kubectl" -n garden scale "$1" --replicas=0
  "$kubectl" -n garden wait --for=delete pod -l "$2" --timeout=120s
}
job() {
  "$kubectl" create -f "$1.json"
  "$kubectl" -n garden wait --for=condition=complete "job/$1" --timeout=120s
}
for role in scheduler controller-manager admission-controller apiserver; do
  stop "deployment/gardener-$role" "app=gardener,role=$role"
done
stop deployment/garden-kube-apiserver app=garden,component=kube-apiserver
job snapshot
stop statefulset/etcd-main app=etcd-main
job copy
"$kubectl" create -f garden.json
`;

/** Our share of the downtime: from the first scale-down to the Garden's creation, by the API server's audit log. */
async function share(cutOver: (rehearsal: Rehearsal) => Promise<void>): Promise<number> {
  const rehearsal = await Rehearsal.start({ audit: true });
  try {
    await cutOver(rehearsal);
    const writes = await rehearsal.runtime.audit.writes();
    const first = writes.find(({ name }) => name === "gardener-scheduler");
    const last = writes.find(({ resource }) => resource === "gardens");
    return (Date.parse(last?.time ?? "") - Date.parse(first?.time ?? "")) / 1000;
  } finally {
    await rehearsal.stop();
  }
}

async function withPulumi({ landscape, secrets }: Rehearsal): Promise<void> {
  landscape.edit("landscape.yaml", "until: prepare", "until: cutOver");
  const workspace = await Workspace.create({ landscape: landscape.path(), secrets, kubernetesProvider: true });
  await workspace.up();
  await workspace.remove();
}

async function withKubectl(rehearsal: Rehearsal): Promise<void> {
  await installOperator(rehearsal);
  const [inputs, context] = stepArguments(rehearsal);
  await preparationStep.apply(inputs, context);
  const legacy = await readLegacy({ ...context, ...inputs }, undefined);
  await context.clusters.close();
  const [route, { sidecar }] = [routeOf(inputs, legacy, rehearsal.setting.buckets), legacy.servers];
  if (!route || !sidecar) throw new Error("the rehearsal has no backup");
  const start = <Job extends "snapshot" | "copy">(job: Job) =>
    ({ type: "startJob", job, name: job, trial: false }) as const;
  const files = {
    snapshot: snapshotJob(start("snapshot"), inputs.from, sidecar, "127.0.0.1"),
    copy: copyJob(start("copy"), inputs.from, route),
    garden: heldBack(inputs.manifest, { dns: false }),
  };
  const { landscape, runtime } = rehearsal;
  for (const [name, object] of Object.entries(files))
    writeFileSync(landscape.path(`${name}.json`), JSON.stringify(object));
  const env = { kubectl: await findTool("kubectl"), KUBECONFIG: runtime.kubeconfig, HOME: landscape.folder };
  await runProcess("/bin/sh", ["-c", script], { cwd: landscape.folder, env });
  // The stand-in must not be stopped in the middle of its restore.
  await eventually("the new garden", () => rehearsal.newSide.server, 120_000);
}

export const benchmark: Benchmark = async (results) => {
  const [ours, theirs] = [await share(withPulumi), await share(withKubectl)];
  results.figure("first scale-down to Garden, pulumi up", `${ours.toFixed(2)} s`);
  results.figure("the same steps as a kubectl script", `${theirs.toFixed(2)} s`);
  results.goal("pulumi up against the script", ours / theirs, 0.6);
};
