import { LAST_MINOR } from "./version-table";

/** Each Gardener minor that changed `SupportedVersions`, with the Kubernetes minors that it supports from then on. */
const changes: readonly (readonly [gardener: number, oldest: number, newest: number])[] = [
  [100, 25, 30],
  [106, 25, 31],
  [113, 25, 32],
  [114, 27, 32],
  [122, 27, 33],
  [127, 29, 33],
  [132, 29, 34],
  [133, 30, 34],
  [136, 30, 35],
  [141, 31, 35],
  [142, 32, 35],
  [145, 32, 36],
  [152, 32, 37],
  [154, 33, 37],
];

/** Undefined for a Gardener minor outside the table. */
export function supportedKubernetes(gardenerMinor: number): { oldest: number; newest: number } | undefined {
  const row = gardenerMinor <= LAST_MINOR ? changes.findLast(([since]) => since <= gardenerMinor) : undefined;
  return row && { oldest: row[1], newest: row[2] };
}
