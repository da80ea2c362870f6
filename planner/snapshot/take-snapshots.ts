import { basename, extname } from "node:path";
import type { KubeconfigFile } from "../../cluster/access/kubeconfig";
import { Clusters } from "../../cluster/clusters";
import { KubeClient } from "../../cluster/kube-client";
import type { ObjectSource } from "../../cluster/object-source";
import { readFailure } from "../../cluster/read-failure";
import { withClient } from "../../cluster/with-client";
import type { Landscape } from "../../config/landscape";
import { readGarden } from "../../features/forecast/read/read-garden";
import { readSeed } from "../../features/forecast/read/read-seed";
import { readGardenFiles } from "../../features/garden/read/read-garden";
import type { PlanContext } from "../../features/shared/section";
import { error, type Finding, isError, warning } from "../../findings/finding";
import { planLandscape } from "../plan-landscape";
import { readAhead } from "./read-ahead";
import { Recorder } from "./recorder";
import { redactor } from "./redact";
import { Tokens } from "./tokens";

export interface Snapshot {
  readonly cluster: string;
  readonly items: readonly object[];
}

export interface Taken {
  /** Of the clusters that were read in full. */
  readonly snapshots: readonly Snapshot[];
  readonly findings: readonly Finding[];
}

/** What a forecast reads of one seed. A failed read throws. */
export function takeSeedSnapshot(kubeconfig: KubeconfigFile): Promise<Taken> {
  return takeSnapshot(kubeconfig, readSeed);
}

/** The same of a garden. `namespaces` are read if not all may be. */
export function takeGardenSnapshot(kubeconfig: KubeconfigFile, namespaces: readonly string[]): Promise<Taken> {
  return takeSnapshot(kubeconfig, (source) => readGarden(source, { manifests: [], namespaces }));
}

function takeSnapshot(
  { path, context }: KubeconfigFile,
  read: (source: ObjectSource) => Promise<Pick<Taken, "findings">>,
): Promise<Taken> {
  const cluster = context ?? basename(path, extname(path));
  return withClient(`cluster ${cluster}`, { path, context }, async (client) => {
    const takenAt = new Date();
    const recorder = new Recorder(client, redactor(new Tokens()));
    const { findings } = await read(recorder);
    const snapshots = [{ cluster, items: recorder.items(cluster, takenAt) }];
    return { snapshots, findings: findings.filter((finding) => !isError(finding)) };
  });
}

/** Plans the landscape, and keeps what the plan has read. What it decides is of no account here. */
export async function takeLandscapeSnapshots(live: PlanContext): Promise<Taken> {
  const { landscape, secrets, now } = live;
  const redact = redactor(new Tokens(publishedSettings(landscape)));
  const recorders = new Map<string, Recorder>();
  const findings: Finding[] = [];
  const clusters = new Clusters(landscape, secrets, async (name) => {
    const source = await live.clusters.source(name).catch((error) => {
      findings.push(...readFailure(error, `cluster ${name}`));
      throw error;
    });
    // A file in the cluster's place is as old as it is, and must not get today's date.
    if (!(source instanceof KubeClient)) return source;
    const recorder = new Recorder(source, redact);
    recorders.set(name, recorder);
    return recorder;
  });
  await readAhead({ ...live, clusters });
  const plan = await planLandscape({ ...live, clusters });
  const errors = plan.forecast.findings.filter(isError);
  const snapshots = [...recorders].flatMap(([cluster, recorder]) => {
    const items = recorder.items(cluster, now);
    const refusals = items[0].reads.flatMap(({ refused }) => refused?.message ?? []);
    const failures = [
      ...recorder.failures.flatMap((failure) => readFailure(failure, recorder.label)),
      ...errors.filter(
        ({ code, message }) =>
          refusals.includes(message) || (code === "cluster-unreadable" && message.startsWith(`${recorder.label}: `)),
      ),
    ];
    findings.push(...failures.slice(0, 1));
    return failures.length > 0 ? [] : { cluster, items };
  });
  if (findings.length === 0 && snapshots.length === 0) findings.push(...errors, nothingToSave(landscape));
  else if (findings.length === 0 && errors.length > 0) findings.push(planHasErrors(errors));
  return { snapshots, findings };
}

/** What the landscape's own files say of the garden. */
function publishedSettings(landscape: Landscape): unknown {
  const { garden, gardenerVersion } = landscape.spec;
  const files = garden && readGardenFiles(landscape, garden).value;
  const objects = files ? [files.garden, ...files.extensions].map(({ object }) => object) : [];
  return [objects, garden?.operator.values, `v${gardenerVersion}`];
}

function nothingToSave(landscape: Landscape): Finding {
  const message = "its plan reads no cluster that has a kubeconfig";
  const fix = "Name a landscape whose clusters have kubeconfigs, or one seed with --kubeconfig.";
  return error("nothing-to-save", "landscape", message, fix, landscape.locate(["clusters"]));
}

function planHasErrors(errors: readonly Finding[]): Finding {
  const message = `its plan has errors (${[...new Set(errors.map(({ code }) => code))].join(", ")}), and may have read less for them`;
  const fix = "See them with shootwright plan. If a later plan finds the snapshot incomplete, take it again.";
  return warning("snapshot-of-failing-plan", "landscape", message, fix);
}
