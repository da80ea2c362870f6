import type { MigrationRecord } from "./migration-record";

function seconds(from: string, to: string): string {
  return `${((Date.parse(to) - Date.parse(from)) / 1000).toFixed(1)} s`;
}

/** From the first stop until the last Seed was back, or as far as it has come. */
export function downtimeOf(record: MigrationRecord | undefined): string | undefined {
  const { cutOver, verified, switch: switched } = record ?? {};
  if (!cutOver?.copiedAt || !verified) return undefined;
  const parts = [
    `stop and copy ${seconds(cutOver.startedAt, cutOver.copiedAt)}`,
    `restore and verify ${seconds(cutOver.copiedAt, verified.at)}`,
    ...(switched?.seedsBackAt ? [`switch ${seconds(verified.at, switched.seedsBackAt)}`] : []),
  ];
  const total = seconds(cutOver.startedAt, switched?.seedsBackAt ?? verified.at);
  return `Downtime${switched?.seedsBackAt ? "" : " so far"}: ${total} (${parts.join(", ")})`;
}
