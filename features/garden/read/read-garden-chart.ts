import { execFile } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { ChartCrds, ChartSource } from "../../../config/garden";
import type { Document } from "../../../input/document";
import { parseDocuments } from "../../../input/parse-documents";
import { readDocuments } from "../../../input/read-documents";
import { type KubeObject, kubeObjectSchema } from "../../../objects/kube-object";

const helmTimeoutMs = 120_000;

/** The CRDs that a chart installs. A folder that keeps them as plain YAML, as upstream's does, needs no Helm. */
export async function readChartCrds(chart: ChartSource): Promise<ChartCrds> {
  const isFolder = existsSync(join(chart.chart, "Chart.yaml"));
  const plain = isFolder ? plainCrds(chart.chart) : [];
  if (plain.length > 0) return { crds: plain };
  const rendered = await helmTemplate(chart);
  if (typeof rendered !== "string") return isFolder && rendered.noHelm ? { crds: [] } : rendered;
  const { value, findings } = parseDocuments(rendered, chart.chart);
  return value ? { crds: crdsIn(value) } : { problem: `what it renders cannot be read: ${findings[0]?.message}` };
}

function crdsIn(documents: readonly Document[]): KubeObject[] {
  return documents
    .flatMap(({ value }) => kubeObjectSchema.safeParse(value).data ?? [])
    .filter(({ kind }) => kind === "CustomResourceDefinition");
}

function plainCrds(chart: string): KubeObject[] {
  return ["crds", "files", "templates"]
    .map((name) => join(chart, name))
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)))
    .filter((file) => /\.ya?ml$/.test(file))
    .flatMap((file) => crdsIn(readDocuments(file).value ?? []));
}

function helmTemplate(source: ChartSource): Promise<string | { problem: string; noHelm: boolean }> {
  const flags = ["--namespace=garden", "--include-crds", "--values=-"];
  if (source.version) flags.push(`--version=${source.version}`);
  const args = ["template", ...flags, "--", source.releaseName, source.chart];
  return new Promise((resolve) => {
    const helm = execFile("helm", args, { timeout: helmTimeoutMs, maxBuffer: 1 << 26 }, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const noHelm = error.code === "ENOENT";
      const cause = stderr.split("\n").find((line) => line.startsWith("Error:")) ?? "it did not finish";
      resolve({ noHelm, problem: noHelm ? "helm is not on PATH" : `helm template failed: ${cause}` });
    });
    // A Helm that ends early closes the pipe, and says why itself.
    helm.stdin?.on("error", () => undefined).end(JSON.stringify(source.values));
  });
}
