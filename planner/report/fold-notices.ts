import { maintenanceCodes } from "../../findings/codes/maintenance";
import { type Finding, isError } from "../../findings/finding";
import { groupBy } from "../../input/group-by";

/** On a current seed every class secret is left alone, and a notice for each would bury what matters. */
const maxNotices = 10;
const maxAlike = 3;

/** The warnings that one edit, of a CloudProfile or of many Shoots, gives for a whole fleet. */
const fleetWide = new Set([
  ...Object.keys(maintenanceCodes),
  "drains-before-replacement",
  "preview-image",
  "maintenance-kept",
]);

/** For a person: in a long list, notices that differ only in their subject and place become one. JSON keeps them all. */
export function foldNotices(findings: readonly Finding[]): Finding[] {
  const isLong = findings.filter((finding) => !isError(finding)).length > maxNotices;
  const groups = groupBy(findings, ({ severity, code, message, fix }, index) =>
    severity === "info" || (severity === "warning" && fleetWide.has(code))
      ? JSON.stringify([code, message, fix])
      : index,
  );
  return [...groups.values()].flatMap((all) =>
    isLong && all.length > maxAlike ? [{ ...all[0], subject: `${all[0].subject} and ${all.length - 1} more` }] : all,
  );
}

/** Puts the notices that share a fix together, and empties the fix of all but the last. Errors keep theirs. */
export function withFixOnce(findings: readonly Finding[]): Finding[] {
  const groups = groupBy(findings, (finding, index) => (isError(finding) ? index : `${finding.code} ${finding.fix}`));
  return [...groups.values()].flatMap((all) =>
    all.map((finding, index) => (index < all.length - 1 ? { ...finding, fix: "" } : finding)),
  );
}
