// A dry run meets the garden as it is, and so cannot judge a manifest against what the same change adds.
import { isFatal } from "../../../findings/problem";
import { sortedJson } from "../../../gardener/json-text";
import { parseVersion } from "../../../gardener/version";
import { behaviourOf, NEWEST_KNOWN } from "../../../gardener/version-table";
import { type Document, textAt } from "../../../input/document";
import type { CloudProfile } from "../../../objects/cloud-profile";
import { poolsOf, type Shoot } from "../../../objects/shoot";
import type { Admitted } from "./admission";
import { applyManifest } from "./apply-manifest";
import { isStoredProfile } from "./differs";
import type { Manifest } from "./inputs";
import type { LiveGarden } from "./live-garden";
import { ownershipOf } from "./ownership";
import { shootName } from "./pool-view";
import { profileChain } from "./profiles";
import { admissionContext } from "./review-manifest";

/** What is about to be applied. */
export interface GardenChange {
  readonly manifests: readonly Manifest[];
  readonly base?: readonly Manifest[] | undefined;
  readonly cloudProfiles?: readonly CloudProfile[] | undefined;
  /** Every object among the manifests, of any kind. */
  readonly documents?: readonly Document[] | undefined;
}

export class DryRunScope {
  readonly #edited: readonly CloudProfile[];
  readonly #next: readonly CloudProfile[];
  readonly #otherNames: readonly string[];

  constructor(
    private readonly garden: LiveGarden,
    { cloudProfiles = [], documents = [] }: GardenChange,
    private readonly now: Date,
  ) {
    const others = documents.map(({ value }) => value).filter((value) => textAt(value, "kind") !== "Shoot");
    this.#edited = cloudProfiles.filter((profile) => {
      const is = (object: unknown): boolean =>
        textAt(object, "kind") === profile.kind &&
        textAt(object, "metadata", "name") === profile.metadata?.name &&
        [undefined, profile.metadata?.namespace].includes(textAt(object, "metadata", "namespace"));
      const stored = garden.profileObjects.find(is);
      return !stored || !isStoredProfile(others.find(is), stored);
    });
    this.#next = [...garden.profiles, ...cloudProfiles];
    this.#otherNames = others.flatMap((value) => textAt(value, "metadata", "name") ?? []);
  }

  /** Whether the change edits the Shoot's profile, or its parent. */
  editsProfileOf({ shoot }: Manifest): boolean {
    return profileChain(shoot, this.#next).some((profile) => this.#edited.includes(profile));
  }

  /** Whether that edit changes what is filled in or refused, as far as the model of admission knows. */
  dependsOnProfileEdit(manifest: Manifest): boolean {
    const outcome = (profiles: readonly CloudProfile[]): string => {
      const admitted = this.#modelled(manifest, profiles);
      return sortedJson([admitted?.shoot.spec, admitted?.problems.filter(isFatal).map(({ code }) => code)]);
    };
    return this.editsProfileOf(manifest) && outcome(this.garden.profiles) !== outcome(this.#next);
  }

  /** Whether each partial version of the manifest comes out as the stored one. */
  keepsVersions(manifest: Manifest, stored: Shoot): boolean {
    const admitted = this.#modelled(manifest, this.#next);
    return !!admitted && !admitted.problems.some(isFatal) && versionsOf(admitted.shoot) === versionsOf(stored);
  }

  /** Whether the refusal is for want of a binding, a namespace or the like that is among the manifests. */
  lacksOtherManifest(refusal: string): boolean {
    return this.#otherNames.some((name) => refusal.includes(`"${name}" not found`));
  }

  #modelled({ shoot }: Manifest, cloudProfiles: readonly CloudProfile[]): Admitted | undefined {
    const stored = this.garden.shoots.get(shootName(shoot))?.shoot;
    const gardenerVersion = parseVersion(stored?.status?.gardener?.version ?? "") ?? NEWEST_KNOWN;
    const behaviour = behaviourOf(gardenerVersion) ?? behaviourOf(NEWEST_KNOWN);
    if (!behaviour) return undefined;
    const target = { gardenerVersion, cloudProfiles, now: this.now };
    const context = admissionContext(shoot, stored && { shoot: stored }, target, behaviour);
    return applyManifest(stored, shoot, stored && ownershipOf(stored, shoot), context);
  }
}

function versionsOf(shoot: Shoot): string {
  const pools = poolsOf(shoot).map(({ name, kubernetes, machine }) => [
    name,
    kubernetes?.version,
    machine.image?.version,
  ]);
  return sortedJson([shoot.spec.kubernetes?.version, pools]);
}
