import type { Workload } from "../../../objects/workload";
import { type LiveNetwork, modeOf, type OvnRole } from "./live-network";
import { annotations, configKey } from "./names";
import type { NetworkChange, Situation } from "./next-move";
import { subnetsText, withNetworks } from "./ovnkube-conf";
import type { NetworkTarget } from "./pending";
import { conversionMark, releaseMark } from "./rollout-mark";
import { annotationOf, ovnImageOf, templateAnnotationOf, workloadName } from "./workload";

/** One JSON merge patch, which holds the resourceVersion that the decision saw. */
export interface Write {
  readonly to: OvnRole | "config";
  readonly patch: object;
  readonly summary: string;
}

/** The first write of a change. The ConfigMap goes just before the masters, and no sooner. */
export function writeFor(change: NetworkChange, role: OvnRole, { target, live, pending }: Situation): Write {
  if (change === "conversion" && pending.config) return configWrite(target, live);
  const workload = live[role];
  const mode = { [annotations.mode]: modeOf(live.config.networks) };
  const begun = (mark: string): object => ({ [annotations.rollout]: mark, [annotations.hung]: null });
  const summary = `${workloadName(workload)}: ${describeChange(change, target)}`;
  const patch = (own: object, template?: object): Write => ({
    to: role,
    summary,
    patch: { metadata: metadataPatch(workload, own), ...(template && { spec: { template } }) },
  });
  if (change === "conversion") {
    const ranges = annotationOf(workload, "podRanges") && {
      [annotations.podRanges]: target.clusterNetwork.map(({ cidr }) => cidr).join(","),
    };
    const revision = { [annotations.revision]: live.config.revision ?? null };
    return patch(
      { ...mode, ...ranges, ...begun(conversionMark(workload)) },
      { metadata: { annotations: { ...mode, ...ranges, ...revision } } },
    );
  }
  if (change === "stamp" || !target.release) return patch(mode);
  // An annotation that is there stays: it may be all that tells of a conversion still to come.
  const stamp = {
    [annotations.mode]:
      annotationOf(workload, "mode") ?? templateAnnotationOf(workload, "mode") ?? mode[annotations.mode],
  };
  return patch(
    { ...stamp, ...begun(releaseMark(stamp[annotations.mode])), [annotations.version]: target.release.version },
    { metadata: { annotations: stamp }, spec: withImage(workload, target.release.image) },
  );
}

export function describeChange(change: NetworkChange, target: NetworkTarget): string {
  switch (change) {
    case "conversion":
      return `restart as ${modeOf(target)}`;
    case "release":
      return `roll to ${target.release?.version} (${target.release?.image})`;
    case "stamp":
      return `annotate as ${modeOf(target)}`;
  }
}

/** Lets a later run know what this one's clock has found. */
export function markHung({ node }: LiveNetwork): Write {
  const patch = { metadata: metadataPatch(node, { [annotations.hung]: "" }) };
  return { to: "node", patch, summary: `${workloadName(node)}: mark the rollout as hung` };
}

export function describeRanges({ clusterNetwork, serviceNetwork }: NetworkTarget): string {
  return `pods ${subnetsText(clusterNetwork)}, services ${serviceNetwork.join(",")}`;
}

function configWrite(target: NetworkTarget, { config, master, node }: LiveNetwork): Write {
  const used = [config.revision, templateAnnotationOf(master, "revision"), templateAnnotationOf(node, "revision")];
  const revision = String(1 + Math.max(...used.map((text) => Number(text) || 0)));
  const patch = {
    metadata: { resourceVersion: config.resourceVersion, annotations: { [annotations.revision]: revision } },
    data: { [configKey]: withNetworks(config, target) },
  };
  return { to: "config", patch, summary: `${configKey}: ${describeRanges(target)}` };
}

function metadataPatch({ metadata }: Workload, changed: object): object {
  return { resourceVersion: metadata.resourceVersion, annotations: changed };
}

function withImage(workload: Workload, image: string): object {
  const old = ovnImageOf(workload);
  const lists = Object.entries(workload.spec?.template?.spec ?? {}).flatMap(([key, list]) =>
    list ? [[key, list.map((container) => (container.image === old ? { ...container, image } : container))]] : [],
  );
  return Object.fromEntries(lists);
}
