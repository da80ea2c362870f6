import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { ChartCrds, GardenSection } from "../../config/garden";
import type { Landscape } from "../../config/landscape";
import type { Finding } from "../../findings/finding";
import { located, type Problem } from "../../findings/problem";
import { releaseOfTag } from "../../gardener/image-tag";
import { version as parseVersion, type Version } from "../../gardener/version";
import type { PlanContext } from "../shared/section";
import { checkGarden } from "./plan/check-garden";
import type { CheckedGarden, OperatorSource } from "./plan/garden-plan";
import type { LiveGarden } from "./plan/live-garden";
import { chartSource } from "./plan/operator-source";
import { imageTag } from "./plan/version-rules";
import { readGardenFiles } from "./read/read-garden";
import { readChartCrds } from "./read/read-garden-chart";
import { readLiveGarden } from "./read/read-live-garden";

const isAddress = (chart: string): boolean => /^(oci|https?):\/\//.test(chart);

export async function readAndCheckGarden(context: PlanContext, written: GardenSection): Promise<CheckedGarden> {
  // A rollback installs nothing, so a chart or an Extension that cannot be read must not keep the garden down.
  const section = written.migrateFrom?.rollback
    ? { ...written, operator: { values: {}, manifests: [] }, extensions: [] }
    : written;
  const { landscape, clusters, secrets } = context;
  const { gardenerVersion, seeds } = landscape.spec;
  const given = section.operator.chart;
  const chart = given === undefined || isAddress(given) ? given : resolve(landscape.folder, given);
  const { value: files, findings: fileFindings } = readGardenFiles(landscape, section);
  const findings = [...settingFindings(landscape, chart), ...fileFindings];
  if (!files || !gardenerVersion || findings.length > 0) return { plan: undefined, findings, lines: [] };

  const version = parseVersion(gardenerVersion);
  const places = {
    cluster: section.cluster,
    seeds: seeds.map(({ cluster }) => cluster),
    others: section.new ? unusedClusters(landscape) : [],
  };
  const live = await readLiveGarden(clusters, places, files);
  const operator = files.operatorObjects
    ? { objects: files.operatorObjects.map(({ object }) => object) }
    : chartSource({ ...section.operator, chart }, version.text, live.operator);
  const keys = Object.values(section.secrets).flatMap((data) => Object.values(data).map((ref) => ref.secretConfig));
  const unset = keys.filter((key) => secrets.get(key) === undefined);
  const unsetSecrets = new Map(unset.map((key) => [key, secrets.howToSet(key)]));
  const release = await readRelease(operator, live, version);
  return checkGarden({ landscape, section, version, files, operator, release, live, unsetSecrets });
}

/** Such an entry is what stays behind when `migrateFrom` is exchanged for `new`. */
function unusedClusters({ spec }: Landscape): string[] {
  const used = [...spec.seeds, ...spec.networks, spec.garden].map((section) => section?.cluster);
  return Object.keys(spec.clusters).filter((name) => !used.includes(name));
}

async function readRelease(operator: OperatorSource, live: LiveGarden, version: Version): Promise<ChartCrds> {
  if (!("chart" in operator))
    return { crds: operator.objects.filter(({ kind }) => kind === "CustomResourceDefinition") };
  // Between upgrades the cluster has this release's CRDs, and no download is needed.
  const installed = live.operator && releaseOfTag(imageTag(live.operator))?.text === version.text;
  return isAddress(operator.chart) && installed && live.crds.length === 2
    ? { crds: live.crds }
    : readChartCrds(operator);
}

function settingFindings(landscape: Landscape, chart: string | undefined): Finding[] {
  const problems: Problem[] = [];
  if (!landscape.spec.gardenerVersion) {
    const message = "the operator needs a version";
    problems.push({ code: "gardener-version-missing", path: ["garden"], message, fix: "Set gardenerVersion." });
  }
  if (chart !== undefined && /^\w+:\/\/[^/]*@/.test(chart)) {
    problems.push({
      code: "operator-chart-credentials",
      path: ["garden", "operator", "chart"],
      message: "the chart's address holds credentials, which would reach the logs and Pulumi's state",
      fix: "Take them out. Use helm registry login for an oci:// address, or download the chart and name the file.",
    });
  } else if (chart !== undefined && !isAddress(chart) && !isLocalChart(chart)) {
    problems.push({
      code: "operator-chart-missing",
      path: ["garden", "operator", "chart"],
      message: `there is no chart at ${chart}`,
      fix: "Name a folder with a Chart.yaml, an archive, or an address that starts with oci:// or https://.",
    });
  }
  return located("garden", landscape.locate, problems);
}

function isLocalChart(path: string): boolean {
  return existsSync(join(path, "Chart.yaml")) || (existsSync(path) && statSync(path).isFile());
}
