import { kinds } from "../../../cluster/kinds";
import type { KubeClient } from "../../../cluster/kube-client";
import type { Wave } from "../../../config/fleet";
import { describeFinding, error, type Finding } from "../../../findings/finding";
import { FindingsError } from "../../../findings/findings-error";
import { type KubeObject, objectPath } from "../../../objects/kube-object";
import { someOf } from "../../shared/plan/some-of";
import { drive, type Next } from "../../shared/write/drive";
import type { StepContext } from "../../shared/write/step";
import { failures, headline, rolloutLines, unprovenWaves } from "../plan/describe-rollout";
import { type PlannedWrite, shootWrites } from "../plan/planned-write";
import { type Rollout, rolloutOf } from "../plan/rollout";
import { waveOf } from "../plan/waves";
import { readMarked, readProfiles } from "../read/read-marked";
import { Claims } from "./claims";
import { eachOf, objectNamed, release, setRolloutMark } from "./stored-object";
import { writeProfile } from "./write-profile";
import { deleteShoot, type Outcome, writeShoot } from "./write-shoot";

export interface RunInputs {
  readonly stack: string;
  readonly namespaces: readonly string[];
  readonly waves: readonly Wave[];
  readonly timeoutMs: number;
  /** Both by label. */
  readonly writes: Readonly<Record<string, PlannedWrite>>;
  readonly manifests: ReadonlyMap<string, KubeObject>;
}

/** How many are written between two looks at the garden. A failure halts a wave at the next look. */
const batch = { quiet: 100, rolling: 16 };
const cacheLagMs = 15_000;
/** How long the garden may be out of reach when the time is up. */
const graceSeconds = 60;
const SHOOT = "Shoot ";

/** One `pulumi up` of a fleet: the profiles, the edits that disrupt nothing, and then the waves while time is left. */
export class FleetRun {
  /** Shoots only, by `namespace/name`. An entry goes once it is written. */
  readonly #writes: Map<string, PlannedWrite>;
  readonly #blocked = new Map<string, Finding>();
  readonly #seenBusy = new Map<string, number>();
  readonly #warned = new Set<string>();
  readonly #claims: Claims;
  readonly #deadline: number;
  #cacheLagsUntil = 0;
  #hasWaited = false;
  /** The finished rollout, as it was before its marks were removed. */
  #closed: Rollout | undefined;

  constructor(
    private readonly client: KubeClient,
    private readonly inputs: RunInputs,
    private readonly context: StepContext,
  ) {
    this.#writes = shootWrites(inputs.writes);
    this.#claims = new Claims(client, inputs.stack);
    this.#deadline = Date.now() + inputs.timeoutMs;
  }

  /** Throws if a shoot has failed or was not written. Time that is up is no error. */
  async run(): Promise<void> {
    const { progress, log } = this.context;
    const options = { subject: "the fleet", timeoutSeconds: this.inputs.timeoutMs / 1000 + graceSeconds, progress };
    const profiles = Object.entries(this.inputs.writes).filter(([label]) => !label.startsWith(SHOOT));
    profiles.sort(([left], [right]) => (left < right ? -1 : 1));
    const last = await drive<Rollout>(options, async () => {
      const [profile] = profiles;
      if (!profile) return this.#quietWrites() ?? this.#look();
      const write = (): Promise<unknown> => this.#writeProfile(...profile).then(() => profiles.shift());
      return { why: `applying ${profile[0]}`, write };
    });
    const rollout = (last.step.next === "finish" && this.#closed) || last;
    const faults = [...failures(rollout), ...this.#blocked.values()];
    const isOver = rollout.step.next === "finish" || faults.length > 0;
    const left = isOver ? [] : ["The rollout is not finished. The next `pulumi up` goes on from here."];
    const lines = [...rolloutLines(rollout), ...left];
    progress(lines[0] ?? (faults.length > 0 ? "halted" : "applied"));
    if (lines.length > 0) log(isOver ? "info" : "warning", lines.join("\n"));
    if (faults.length > 0) throw new FindingsError(faults);
  }

  /** The Shoots were judged with the profiles as planned, so none is written without them. */
  async #writeProfile(label: string, planned: PlannedWrite): Promise<void> {
    const { stack, manifests } = this.inputs;
    const manifest = manifests.get(label);
    if (!manifest) return release(this.client, objectNamed(label), stack);
    const why = await writeProfile(this.client, manifest, planned, { stack, progress: this.context.progress });
    if (why) throw new FindingsError([notWritten(label, `${why}. No Shoot was written either`)]);
    this.#cacheLagsUntil = Date.now() + cacheLagMs;
  }

  #quietWrites(): Next<never> | undefined {
    const quiet = [...this.#writes].filter(([shoot, { queued }]) => !queued && !this.#blocked.has(shoot));
    const shoots = quiet.slice(0, batch.quiet).map(([shoot]) => shoot);
    if (shoots.length === 0) return undefined;
    return { why: `applying what disrupts nothing: ${someOf(shoots, 3)}`, write: () => this.#writeShoots(shoots) };
  }

  async #look(): Promise<Next<Rollout>> {
    const { namespaces, stack, waves } = this.inputs;
    const marked = await readMarked(this.client, namespaces, stack);
    const { own, foreign, superseded } = this.#claims.among(marked);
    if (superseded) return { failed: "a later run of this stack is applying it, so this one stops" };
    if (foreign.length > 0) return this.#unclaim("removing another run's claims", foreign);

    const now = Date.now();
    const blocked = new Set(this.#blocked.keys());
    const rollout = rolloutOf({ waves, writes: this.#writes, blocked, marked, seenBusy: this.#seenBusy, now });
    for (const { shoot, stored } of rollout.members)
      if (stored && stored.now.state !== "done") this.#seenBusy.set(shoot, now);
    const { step, notes } = rollout;
    // However short the time, a run starts what can start at once.
    const isLate = this.#hasWaited && now >= this.#deadline;
    const starting = step.next === "start" && (!isLate || own.size > 0) ? step.shoots.slice(0, batch.rolling) : [];
    const spare = [...own].filter(([shoot]) => !starting.includes(shoot)).map(([, object]) => object);
    if (spare.length > 0) return this.#unclaim("giving up claims", spare);
    if (own.size > 0) return this.#start(rollout, [...own.keys()]);
    const noted = marked.filter(({ metadata }) => notes.has(objectPath(metadata)));
    if (noted.length > 0) {
      if (step.next === "finish") this.#closed ??= rollout;
      const note = (shoot: KubeObject): Promise<unknown> =>
        setRolloutMark(this.client, shoot, { roll: notes.get(objectPath(shoot.metadata)) });
      return { why: `noting as done: ${namesOf(noted)}`, write: () => eachOf(noted, note) };
    }
    if (starting.length > 0) return { why: `claiming ${someOf(starting, 3)}`, write: () => this.#claim(starting) };
    if (step.next !== "wait" || (step.until ?? now) >= this.#deadline) return { done: rollout };
    this.#hasWaited = true;
    return { waiting: headline(rollout) };
  }

  #unclaim(why: string, shoots: readonly KubeObject[]): Next<never> {
    return { why: `${why}: ${namesOf(shoots)}`, write: () => eachOf(shoots, (shoot) => this.#claims.remove(shoot)) };
  }

  #claim(shoots: readonly string[]): Promise<void> {
    return eachOf(shoots, async (shoot) => {
      const planned = this.#writes.get(shoot);
      const why = planned && (await this.#claims.take(objectNamed(SHOOT + shoot).ref, planned));
      if (why) this.#blocked.set(shoot, notWritten(shoot, why));
    });
  }

  #start(rollout: Rollout, shoots: readonly string[]): Next<never> {
    for (const finding of unprovenWaves(rollout).filter(({ subject }) => !this.#warned.has(subject))) {
      this.#warned.add(finding.subject);
      this.context.log("warning", describeFinding(finding));
    }
    const wave = rollout.step.next === "start" ? rollout.waves[rollout.step.wave]?.name : undefined;
    return { why: `wave ${wave}: starting ${someOf(shoots, 3)}`, write: () => this.#writeShoots(shoots) };
  }

  async #writeShoots(shoots: readonly string[]): Promise<void> {
    const { stack, namespaces, manifests } = this.inputs;
    const writer = {
      client: this.client,
      stack,
      claim: this.#claims.token,
      rolls: this.context.landscape.spec.rolls,
      profiles: await readProfiles(this.client, namespaces),
      cacheLagsUntil: this.#cacheLagsUntil,
    };
    await eachOf(shoots, async (shoot) => {
      const [planned, manifest] = [this.#writes.get(shoot), manifests.get(SHOOT + shoot)];
      const { ref } = objectNamed(SHOOT + shoot);
      if (!planned) return;
      if (manifest) return this.#record(shoot, planned, await writeShoot(writer, manifest, planned));
      if (planned.action === "delete") return this.#record(shoot, planned, await deleteShoot(writer, ref, planned));
      await release(this.client, { kind: kinds.shoot, ref }, stack);
      this.#writes.delete(shoot);
    });
  }

  #record(shoot: string, planned: PlannedWrite, result: Outcome): void {
    if (result.outcome === "stored") this.#writes.delete(shoot);
    if (result.outcome === "blocked") this.#blocked.set(shoot, notWritten(shoot, result.why));
    if (result.outcome === "deviated") {
      const message = `the garden has stored something else than its dry run showed, and ${result.why}`;
      const fix = "Look at the Shoot now, and write the versions that you want into its manifest.";
      throw new FindingsError([error("stored-otherwise", shoot, message, fix)]);
    }
    if (result.outcome !== "requeued") return;
    const { cleared, nodes, next } = result;
    const queued =
      nodes === undefined ? planned.queued : { wave: waveOf(this.inputs.waves, next), ...planned.queued, nodes };
    this.#writes.set(shoot, { ...planned, cleared, queued });
  }
}

function namesOf(shoots: readonly KubeObject[]): string {
  return someOf(
    shoots.map(({ metadata }) => objectPath(metadata)),
    3,
  );
}

function notWritten(subject: string, why: string): Finding {
  const fix =
    "Run `pulumi preview` to see what the change does now, approve that if it is wanted, and run `pulumi up` again.";
  return error("not-written", subject, `it was not written, since ${why}`, fix);
}
