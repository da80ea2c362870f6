import type { FindingCode } from "../../../findings/codes/catalogue";
import { error, type Finding, info, warning } from "../../../findings/finding";
import { builtInProviders } from "./key-mappings";
import type { ShootCredentials } from "./live-credentials";

const providersField = "syncMachineClassCredentials.providers";
const inTheGarden =
  "the shoot's credentials in the garden cluster and reconcile the shoot: an edit in the seed does not last.";

function shootError({ namespace }: ShootCredentials, code: FindingCode, cause: string, fix: string): Finding {
  const message = `${cause}, so none of this shoot's machine class secrets is written`;
  return error(code, namespace, message, fix);
}

export function providerUnknown(shoot: ShootCredentials): Finding {
  const code = "credentials-provider-unknown";
  if (shoot.provider === undefined) {
    const fix = "If the shoot is gone, delete its secrets. A snapshot must hold its Worker or its Cluster.";
    return shootError(shoot, code, "no Worker, Cluster or MachineClass names its provider", fix);
  }
  return shootError(
    shoot,
    code,
    `the credential keys of provider "${shoot.provider}" are not known`,
    `Map them under ${providersField}.${shoot.provider}.keys, or set that provider to false to leave it alone. ` +
      `Built in: ${builtInProviders.join(", ")}.`,
  );
}

export function sourceMissing(shoot: ShootCredentials): Finding {
  const fix = "Reconcile the shoot, which writes it. A snapshot must hold it too.";
  return shootError(shoot, "credentials-source-missing", `the secret ${shoot.sourcePath} does not exist`, fix);
}

export function sourceIncomplete(shoot: ShootCredentials, keys: readonly string[]): Finding {
  const cause = `the secret ${shoot.sourcePath} has no value for ${keys.join(", ")}`;
  return shootError(shoot, "credentials-source-incomplete", cause, `Complete ${inTheGarden}`);
}

export function sourceAmbiguous(shoot: ShootCredentials, keys: readonly string[]): Finding {
  const cause = `the secret ${shoot.sourcePath} holds both ${keys.join(" and ")}, which the driver refuses`;
  return shootError(shoot, "credentials-source-ambiguous", cause, `Keep one login in ${inTheGarden}`);
}

export function immutable(subject: string, keys: readonly string[]): Finding {
  return error(
    "credentials-secret-immutable",
    subject,
    `it is stale in ${keys.join(", ")}, but immutable`,
    "Replace it by hand with a mutable copy that keeps its userData, labels and finalizers, and run again.",
  );
}

export function outranking(subject: string, keys: readonly string[], sourcePath: string): Finding {
  return warning(
    "credentials-outrank-source",
    subject,
    `the driver takes its ${keys.join(", ")} in place of ${sourcePath}, ` +
      "so a rotation by Gardener alone leaves its machines on the old keys",
    "Once all its classes have a credentialsSecretRef, remove these keys. Do not empty them: that breaks the login.",
  );
}

export function staticLeftovers(subject: string, keys: readonly string[], outranks: boolean): Finding {
  const effect = outranks ? "which the driver takes in place of the token" : "which are no longer kept current";
  return warning(
    "credentials-static-leftover",
    subject,
    `the shoot uses workload identity, but this secret still holds ${keys.join(", ")}, ${effect}`,
    "Give its classes a credentialsSecretRef if they have none, then remove these keys and revoke them.",
  );
}

export function tokenOutOfReach(subject: string, sourcePath: string): Finding {
  return warning(
    "credentials-reference-missing",
    subject,
    "the shoot uses workload identity, but a class of this secret has no credentialsSecretRef, and so no login",
    `Point that class's credentialsSecretRef at ${sourcePath}.`,
  );
}

/** Why a secret that needs no credentials of its own is left alone. */
const reasonsToLeave = {
  "credentials-by-reference": "its classes take their credentials from credentialsSecretRef",
  "credentials-secret-unused": "it holds no credentials, and no MachineClass uses it",
  "credentials-workload-identity": "its shoot uses workload identity, so there are no keys to copy",
  "credentials-provider-excluded": `its provider is set to false under ${providersField}`,
} as const;

export function leftAlone(subject: string, code: keyof typeof reasonsToLeave): Finding {
  return info(code, subject, `left alone: ${reasonsToLeave[code]}`, "Nothing to do.");
}
