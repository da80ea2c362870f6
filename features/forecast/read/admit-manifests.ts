import type { ApiRequests } from "../../../cluster/api-requests";
import { readFailure } from "../../../cluster/read-failure";
import { type Finding, info, warning } from "../../../findings/finding";
import { groupBy } from "../../../input/group-by";
import { counted } from "../../shared/plan/counted";
import { someOf } from "../../shared/plan/some-of";
import { isStored, mergedShoot } from "../plan/differs";
import { DryRunScope, type GardenChange } from "../plan/dry-run-scope";
import type { Manifest } from "../plan/inputs";
import { type GardenShoot, hasNamespaceOf, type LiveGarden } from "../plan/live-garden";
import { shootName } from "../plan/pool-view";
import { dryRunShoot } from "./dry-run";

export interface AdmitOptions {
  /** Undefined where the garden is a file. */
  readonly client: ApiRequests | undefined;
  readonly now: Date;
  /** The field manager that will apply. @default whoever applied each Shoot last */
  readonly manager?: string | undefined;
  /** Whether applying the manifest writes anything. @default as the garden was read */
  readonly differs?: ((manifest: Manifest, stored: GardenShoot) => boolean) | undefined;
}

export interface AdmittedManifests {
  /** The same, each with the garden's answer if it has one. */
  readonly manifests: readonly Manifest[];
  /** The Shoots whose manifests differ from what is stored, by what has judged them. For the JSON output. */
  readonly admission: { readonly dryRun: readonly string[]; readonly model: readonly string[] };
  readonly findings: readonly Finding[];
}

/** Why the model of admission judges a manifest, and what would get it a dry run. */
const WHY_MODEL = {
  file: ["the garden is read from a file", "For the garden's own answer, read it with a project member's kubeconfig."],
  forbidden: [
    "a dry run needs patch on shoots.core.gardener.cloud",
    "A project member has that right, and a viewer has not.",
  ],
  sameChange: [
    "a dry run cannot see the CloudProfile or the other objects that the same change brings",
    "For the garden's own answer, apply those first.",
  ],
  untold: ["nothing shows which fields the last apply set", "Pass the manifests before the change with --base."],
} as const;

interface Judged {
  readonly manifest: Manifest;
  readonly by?: "dryRun" | keyof typeof WHY_MODEL;
  readonly findings?: readonly Finding[];
}

const requestsAtOnce = 8;

/** Has the garden dry-run each manifest that differs from what it stores. The model of admission judges the rest. */
export async function admitManifests(
  garden: LiveGarden,
  change: GardenChange,
  { client, now, manager, differs = (_, stored) => !stored.unchanged }: AdmitOptions,
): Promise<AdmittedManifests> {
  const scope = new DryRunScope(garden, change, now);
  const earlier = new Map(change.base?.map((manifest) => [shootName(manifest.shoot), manifest]));
  const forbidden = new Set<string | undefined>();

  const judge = async (manifest: Manifest): Promise<Judged> => {
    const name = shootName(manifest.shoot);
    const { namespace } = manifest.shoot.metadata;
    const [stored, base] = [garden.shoots.get(name), earlier.get(name)];
    const asStored = { manifest: { ...manifest, admitted: { outcome: "unchanged" } } } as const;
    if (stored ? stored.shoot.metadata.deletionTimestamp : !hasNamespaceOf(garden, manifest.shoot)) return { manifest };
    if (stored && !differs(manifest, stored)) return asStored;
    const merged = !manager && stored?.object && mergedShoot(stored.object, manifest, base);
    if (
      merged &&
      stored.object &&
      isStored(merged, stored.object, true) &&
      scope.keepsVersions(manifest, stored.shoot)
    ) {
      return asStored;
    }
    if (!client) return { manifest, by: "file" };
    if (forbidden.has(namespace)) return { manifest, by: "forbidden" };
    if (scope.dependsOnProfileEdit(manifest)) return { manifest, by: "sameChange" };
    const admitted = await dryRunShoot(client, manifest, stored, { manager, base });
    if (admitted.outcome === "forbidden") forbidden.add(namespace);
    if (admitted.outcome === "forbidden" || admitted.outcome === "untold") return { manifest, by: admitted.outcome };
    if (
      admitted.outcome === "refused" &&
      (scope.editsProfileOf(manifest) || scope.lacksOtherManifest(admitted.message))
    ) {
      return { manifest, by: "sameChange", findings: [refusedForNow(name, admitted.message)] };
    }
    return { manifest: { ...manifest, admitted }, by: "dryRun" };
  };

  const judged: Judged[] = [];
  const queue = change.manifests.entries();
  let failure: readonly Finding[] | undefined;
  const work = async (): Promise<void> => {
    for (const [index, manifest] of queue) {
      // After one failure, each further request would only wait for the same.
      judged[index] = failure
        ? { manifest }
        : await judge(manifest).catch((error) => {
            failure ??= readFailure(error, "dry run");
            return { manifest };
          });
    }
  };
  await Promise.all(Array.from({ length: requestsAtOnce }, work));
  return summary(judged, failure ?? []);
}

function summary(judged: readonly Judged[], failure: readonly Finding[]): AdmittedManifests {
  const namesOf = (some: readonly Judged[]): string[] => some.map(({ manifest }) => shootName(manifest.shoot)).sort();
  const notices = [...groupBy(judged, ({ by }) => by)].flatMap(([by, some]) => {
    if (!by) return [];
    const [subject, manifests] = [someOf(namesOf(some), 3), counted(some.length, "manifest")];
    if (by === "dryRun") {
      const appliers = [...new Set(some.flatMap(({ manifest }) => applierOf(manifest) ?? []))].sort();
      const played = appliers.length > 0 ? `, in the name of the last applier (${someOf(appliers, 3)})` : "";
      const message = `the garden's own dry run has judged ${manifests}, with all its plugins and webhooks${played}`;
      return info("admission-dry-run", subject, message, "There is nothing to do: a dry run stores nothing.");
    }
    const [why, fix] = WHY_MODEL[by];
    return info(
      "admission-modelled",
      subject,
      `Shootwright's model of admission has judged ${manifests}, since ${why}`,
      fix,
    );
  });
  return {
    manifests: judged.map(({ manifest }) => manifest),
    admission: {
      dryRun: namesOf(judged.filter(({ by }) => by === "dryRun")),
      model: namesOf(judged.filter(({ by }) => by && by !== "dryRun")),
    },
    findings: [...failure, ...judged.flatMap(({ findings = [] }) => findings), ...notices],
  };
}

function applierOf({ admitted }: Manifest): string | undefined {
  return admitted?.outcome === "admitted" ? admitted.applier : undefined;
}

function refusedForNow(shoot: string, message: string): Finding {
  const fix = "Check that the rest of this change mends that, and apply it before this Shoot.";
  return warning(
    "refused-until-applied",
    shoot,
    `the garden refuses it as long as the rest of this change is not applied: ${message}`,
    fix,
  );
}
