import { type Finding, warning } from "../../../findings/finding";
import { type Behaviour, hasFault } from "../../../gardener/version-table";
import type { Shoot } from "../../../objects/shoot";
import { isDisruptive, type Judgement, type PoolForecast, type Reason } from "./forecast";
import type { NextState } from "./judge";
import { shootName } from "./pool-view";

export interface Move {
  readonly from: string;
  readonly to: string;
  /** False while only a manifest asks for it. */
  readonly started: boolean;
}

const FIX = "Move the control plane only to a seed on Gardener 1.130.1 or later.";

/** The control plane move that the manifest asks for, or that is under way. */
export function moveOf(stored: Shoot, next: Shoot): Move | undefined {
  const from = stored.status?.seedName ?? stored.spec.seedName;
  const to = next.spec.seedName ?? stored.spec.seedName;
  return from && to && from !== to ? { from, to, started: to === stored.spec.seedName } : undefined;
}

export function moveWarnings(shoot: Shoot, move: Move | undefined, behaviour: Behaviour): Finding[] {
  if (!move) return [];
  const warning = { severity: "warning", subject: shootName(shoot), fix: FIX } as const;
  const start = `the move from ${move.from} to ${move.to}`;
  if (behaviour.has("moveLosesSecret")) {
    const message = `${start} loses the pool-hashes secret, so every pool starts again at the new seed's latest hash version`;
    return [{ ...warning, code: "move-loses-secret", message }];
  }
  if (!hasFault(behaviour.version, "moveFreezesSecret")) return [moveNotice(shoot, move)];
  const message = `${start} restores the pool-hashes secret as immutable, which fails the next reconcile that changes it`;
  return [{ ...warning, code: "move-freezes-secret", message }];
}

function moveNotice(shoot: Shoot, { from, to, started }: Move): Finding {
  return {
    code: "control-plane-moves",
    severity: started ? "info" : "warning",
    subject: shootName(shoot),
    message: started
      ? `its control plane is moving from ${from} to ${to}`
      : `spec.seedName moves the control plane from ${from} to ${to}, which interrupts its API server. Gardener takes that only through the shoots/binding subresource, and refuses it in an apply`,
    fix: started
      ? "Forecast it against the new seed once it has arrived."
      : "Patch the binding first, and apply the manifest afterwards.",
  };
}

/** Whether the pool rolls depends on the other seed's gate. It does if that is set like this one's. */
export function amendForMove(judgement: Judgement, after: NextState, move: Move | undefined): Judgement {
  const { behaviour } = after.view;
  const atRisk = behaviour.has("moveLosesSecret") && after.entry && after.hashVersion !== behaviour.latestHashVersion;
  if (!move || !atRisk || isDisruptive(judgement.verdict)) return judgement;
  const note = `The move loses the secret. The pool rolls unless the new seed starts pools at hash version ${after.hashVersion}.`;
  const reason: Reason = {
    cause: "lost-secret",
    field: "spec.seedName",
    before: move.from,
    after: move.to,
    note,
    advice: FIX,
  };
  return { verdict: "unknown", reasons: [reason] };
}

/** One warning for a whole seed, before anyone has asked for a move. */
export function standingMoveWarnings(pools: readonly PoolForecast[], behaviour: Behaviour | undefined): Finding[] {
  if (!behaviour?.has("moveLosesSecret")) return [];
  const atRisk = pools.filter(({ hashVersion: { after } }) => after !== null && after !== behaviour.latestHashVersion);
  const [first] = atRisk;
  if (!first) return [];
  const others = atRisk.length > 1 ? ` and ${atRisk.length - 1} more` : "";
  const message = `a control plane move would lose the pool-hashes secret, and so roll ${first.shoot}/${first.pool}${others}`;
  return [warning("move-would-lose-secret", `Gardener ${behaviour.version.text}`, message, FIX)];
}
