import { warning } from "../../../findings/finding";
import type { Forecast, Reason } from "./forecast";
import { SECRET_FIELD } from "./judge";

const note = "The live state holds no pool-hashes Secret at all. If the seed has this one, the verdict may be milder.";
const advice = "Save the Secrets with the live state, or take it with shootwright snapshot.";

const restsOnLoss = ({ cause, field }: Reason): boolean => cause === "lost-secret" && field === SECRET_FIELD;

/** A file cannot show that a secret is lost. The cautious verdict stands, but nobody is told to mend the secret. */
export function withUnreadSecrets(forecast: Forecast): Forecast {
  if (!forecast.pools.some(({ reasons }) => reasons.some(restsOnLoss))) return forecast;
  const reword = (reason: Reason): Reason => (restsOnLoss(reason) ? { ...reason, note, advice } : reason);
  const message = "it holds no pool-hashes Secret, so some verdicts are those for a secret that is lost";
  const pools = forecast.pools.map((pool) => ({ ...pool, reasons: pool.reasons.map(reword) }));
  return {
    ...forecast,
    pools,
    findings: [warning("secrets-not-read", "live state", message, advice), ...forecast.findings],
  };
}
