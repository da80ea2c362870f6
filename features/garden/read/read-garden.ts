import type { GardenSection } from "../../../config/garden";
import { type Landscape, pathIn } from "../../../config/landscape";
import { type Checked, isError } from "../../../findings/finding";
import type { Document } from "../../../input/document";
import { readDocuments } from "../../../input/read-documents";
import { type GardenFiles, parseWantedObject, repeatedObjects, sortGardenObjects } from "../plan/garden-objects";

function readAll(landscape: Landscape, files: readonly string[]): Checked<Document[]> {
  const read = [...new Set(files.map((file) => pathIn(landscape, file)))].map((file) => readDocuments(file));
  const findings = read.flatMap((each) => each.findings);
  return { value: findings.some(isError) ? undefined : read.flatMap(({ value }) => value ?? []), findings };
}

export function readGardenFiles(landscape: Landscape, section: GardenSection): Checked<GardenFiles> {
  const own = readAll(landscape, [section.manifest, ...section.extensions]);
  const sorted = own.value && sortGardenObjects(own.value, pathIn(landscape, section.manifest));
  const rendered = readAll(landscape, section.operator.manifests ?? []);
  const parsed = (rendered.value ?? []).map(parseWantedObject);
  const objects = parsed.flatMap(({ value }) => value ?? []);
  const findings = [own, sorted, rendered, ...parsed].flatMap((each) => each?.findings ?? []);
  findings.push(...repeatedObjects(objects));
  if (!sorted?.value || findings.some(isError)) return { value: undefined, findings };
  return { value: { ...sorted.value, operatorObjects: section.operator.manifests && objects }, findings };
}
