import type { Finding } from "../../config/finding";

/** On a current seed every class secret is left alone, and a notice for each would bury what matters. */
const maxAlike = 10;

/** For a person: many notices that differ only in their subject become one. JSON keeps them all. */
export function foldNotices(findings: readonly Finding[]): Finding[] {
  const groups = new Map<string | number, { first: Finding; all: Finding[] }>();
  for (const [index, finding] of findings.entries()) {
    const { severity, code, message, fix, location } = finding;
    const key = severity === "info" ? JSON.stringify([code, message, fix, location]) : index;
    const group = groups.get(key) ?? { first: finding, all: [] };
    group.all.push(finding);
    groups.set(key, group);
  }
  return [...groups.values()].flatMap(({ first, all }) =>
    all.length > maxAlike ? [{ ...first, subject: `${first.subject} and ${all.length - 1} more` }] : all,
  );
}
