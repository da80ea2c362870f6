import { maintenanceCodes } from "../../findings/codes/maintenance";
import type { Finding } from "../../findings/finding";
import { groupBy } from "../../input/group-by";

/** On a current seed every class secret is left alone, and a notice for each would bury what matters. */
const maxAlike = 10;

/**
 * For a person: many notices that differ only in their subject become one. So do warnings of maintenance, where one
 * CloudProfile is the cause for a whole fleet. JSON keeps them all.
 */
export function foldNotices(findings: readonly Finding[]): Finding[] {
  const groups = groupBy(findings, ({ severity, code, message, fix, location }, index) =>
    severity === "info" || (severity === "warning" && code in maintenanceCodes)
      ? JSON.stringify([code, message, fix, location])
      : index,
  );
  return [...groups.values()].flatMap((all) =>
    all.length > maxAlike ? [{ ...all[0], subject: `${all[0].subject} and ${all.length - 1} more` }] : all,
  );
}
