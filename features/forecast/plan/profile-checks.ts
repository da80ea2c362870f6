import type { FieldPath } from "../../../findings/field-path";
import type { Problem } from "../../../findings/problem";
import type { CloudProfileSpec, OfferedVersion } from "../../../objects/cloud-profile";
import type { Pool } from "../../../objects/pool";
import { effectiveKubernetesVersion, isInPlace, poolsOf, type Shoot } from "../../../objects/shoot";
import type { Catalogue } from "./admit-versions";
import { poolPath } from "./manifest-findings";
import {
  admitsKubelet,
  classificationAt,
  compareTexts,
  fitsMachine,
  imageVersions,
  machineTypeOf,
} from "./offered-versions";

/** `lasting`: the profile has the entry and rules this out, which a later revision is unlikely to change. */
type Fault = readonly [path: FieldPath, message: string, lasting?: boolean];

/**
 * What the Shoot newly asks for and its CloudProfile does not offer. Stored values are not checked, but for the kubelet that an image admits. Against a
 * profile that may be out of date, these are warnings.
 */
export function profileProblems(
  stored: Shoot | undefined,
  next: Shoot,
  { profile, now, advisory }: Catalogue,
): Problem[] {
  if (!profile) return [];
  const { spec, current } = profile;
  const faults = [
    ...kubernetesFaults(stored?.spec.kubernetes?.version, next.spec.kubernetes?.version, !stored, ["spec"], spec, now),
    ...poolsOf(next).flatMap((pool, index) => {
      const old = stored && poolsOf(stored).find(({ name }) => name === pool.name);
      const before = stored && (old ? effectiveKubernetesVersion(stored, old) : stored.spec.kubernetes?.version);
      return [
        ...kubernetesFaults(before, pool.kubernetes?.version, !old, poolPath(index), spec, now),
        ...machineFaults(old, pool, poolPath(index, "machine"), spec, now),
        ...kubeletFaults(pool, effectiveKubernetesVersion(next, pool), poolPath(index, "machine", "image"), spec),
      ];
    }),
  ];
  return faults.map(([path, message, lasting]) => {
    const certain = current || lasting === true;
    return {
      code: "not-in-cloud-profile",
      severity: certain && !advisory ? "error" : "warning",
      path,
      message: certain || advisory ? message : `${message}. Gardener refuses that, unless the profile has changed`,
      fix: "Choose what the CloudProfile offers, or pass a CloudProfile that has it with the manifests.",
    };
  });
}

function* kubernetesFaults(
  before: string | undefined,
  after: string | undefined,
  isNew: boolean,
  parent: FieldPath,
  profile: CloudProfileSpec,
  now: Date,
): Iterable<Fault> {
  if (after === undefined || after === before) return;
  const offered = profile.kubernetes?.versions?.find(({ version }) => version === after);
  // An update may go to any version that is listed, whatever its dates.
  const fault = offered && !isNew ? undefined : availability(offered, false, now);
  if (fault) yield [[...parent, "kubernetes", "version"], `Kubernetes ${after} ${fault}`];
}

function* kubeletFaults(
  { machine: { image } }: Pool,
  kubernetes: string | undefined,
  path: FieldPath,
  profile: CloudProfileSpec,
): Iterable<Fault> {
  const offered = imageVersions(profile, image?.name).find(({ version }) => version === image?.version);
  if (!offered || kubernetes === undefined || admitsKubelet(offered, kubernetes)) return;
  const wanted = offered.kubeletVersionConstraint;
  yield [path, `image ${image?.name} ${offered.version} needs a kubelet ${wanted}, and the pool's is ${kubernetes}`];
}

function* machineFaults(
  old: Pool | undefined,
  pool: Pool,
  path: FieldPath,
  profile: CloudProfileSpec,
  now: Date,
): Iterable<Fault> {
  const { type, image, architecture } = pool.machine;
  const isNewType = type !== old?.machine.type;
  const isNewArchitecture = architecture !== (old?.machine.architecture ?? architecture);
  if (isNewType || isNewArchitecture) {
    const offered = machineTypeOf(profile, pool);
    if (isNewType && (!offered || offered.usable === false))
      yield [[...path, "type"], `the CloudProfile has no usable machine type ${type}`];
    const own = offered?.architecture ?? offered?.capabilities?.architecture?.[0] ?? architecture;
    if (own !== architecture) {
      yield [[...path, "architecture"], `is ${architecture}, but ${type} is an ${own} machine`, true];
    }
  }
  const before = old?.machine.image;
  if (image?.version === undefined) return;
  const offered = imageVersions(profile, image.name).find(({ version }) => version === image.version);
  const [at, subject] = [[...path, "image", "version"], `image ${image.name} ${image.version}`];
  const unfit = offered && !fitsMachine(offered, profile, pool) ? `does not run on ${type}` : undefined;
  if (image.name === before?.name && image.version === before?.version) {
    if (isNewArchitecture && unfit) yield [at, `${subject} ${unfit}`];
    return;
  }
  const { supported, minVersionForUpdate } = offered?.inPlaceUpdates ?? {};
  const reachable =
    !old || (minVersionForUpdate !== undefined && compareTexts(minVersionForUpdate, before?.version) <= 0);
  const fault =
    availability(offered, old !== undefined && compareTexts(image.version, before?.version) >= 0, now) ?? unfit;
  if (fault) yield [at, `${subject} ${fault}`];
  else if (isInPlace(pool) && !(supported && reachable)) {
    yield [at, `the CloudProfile allows no in-place update to ${subject}`, old !== undefined];
  }
}

/** An update may go to an expired version, since forced upgrades pass through those. */
function availability(offered: OfferedVersion | undefined, upgrade: boolean, now: Date): string | undefined {
  if (!offered) return "is not in the CloudProfile";
  const classification = classificationAt(offered, now);
  const refused = classification === "unavailable" || (classification === "expired" && !upgrade);
  return refused ? `is ${classification} in the CloudProfile` : undefined;
}
