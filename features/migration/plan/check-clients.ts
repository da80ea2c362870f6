import { error, type Finding, info } from "../../../findings/finding";
import { fromBase64 } from "../../../input/base64";
import { type Access, accessOf, hostOf } from "../../garden/plan/kubeconfig";
import { someOf } from "../../shared/plan/some-of";
import { certificatesIn } from "./key-formats";
import { describeSource } from "./key-sources";
import type { PreflightInput } from "./preflight-input";
import { checkStoredAddresses, type Redirect, redirectsOf } from "./stored-addresses";
import { trustedHosts } from "./target-garden";

/** Whether those who use the legacy garden will get into the new one. */
export function checkClients(input: PreflightInput): Finding[] {
  const { from, target, legacy, lookup, content } = input;
  const findings = input.gardenlets.flatMap(checkGardenlet);
  if (legacy.servers["kube-apiserver"]?.flag("token-auth-file")) {
    const message = "it accepts static tokens, which the operator's does not; nor does that fill token Secrets";
    const fix = "Give their users other credentials, and then add static-tokens to migrateFrom.acknowledged.";
    findings.push(error("static-tokens", "kube-apiserver", message, fix));
  }
  const access = accessOf(lookup(from.adminKubeconfig));
  if (!access?.certificate || !access.key || !access.authority) {
    const message = `${describeSource(from.adminKubeconfig)} is not a kubeconfig with an inline CA and client certificate`;
    const fix = "Name one under migrateFrom.adminKubeconfig: the inventory and the verification need it.";
    return [...findings, error("admin-kubeconfig", "legacy garden", message, fix)];
  }
  const { deployers = [] } = content && "value" in content ? content.value : {};
  const redirects = redirectsOf(deployers, { from, target, legacyHost: hostOf(access) });
  return [
    ...findings,
    ...checkContent(input),
    checkHost(access, redirects, input),
    ...checkStoredAddresses(redirects, target),
  ];
}

function checkContent({ content }: PreflightInput): Finding[] {
  if (!content) {
    const message = "a snapshot does not show its Seeds and buckets, so those were not checked";
    return [info("legacy-garden-not-read", "legacy garden", message, "Preview with a kubeconfig before the cut-over.")];
  }
  if ("value" in content) return [];
  return [error("legacy-garden-unreachable", "legacy garden", content.fault, "Check migrateFrom.adminKubeconfig.")];
}

function checkHost(access: Access, redirects: readonly Redirect[], { target, content, from }: PreflightInput): Finding {
  const host = hostOf(access);
  const hosts = trustedHosts(target);
  if (hosts.includes(host)) {
    return info(
      "host-name-survives",
      host,
      "the new gateway serves this name",
      "Lower its DNS TTL before the cut-over.",
    );
  }
  // A parent that is not moved is an unlisted Seed itself.
  const listed = [
    ...from.gardenlets.map(({ seed, cluster }) => seed ?? cluster),
    ...redirects.filter(({ renew, awaitsShoot }) => renew && !awaitsShoot).map(({ name }) => name),
  ];
  const seeds = content && "value" in content ? content.value.readySeeds : undefined;
  const unlisted = seeds?.filter((seed) => !listed.includes(seed));
  const message = `the new gateway serves only ${hosts.join(", ")}, so pointing this name at it will not help`;
  const change = `the server https://${hosts[0]} in its kubeconfig Secret, and a restart`;
  if (unlisted?.length === 0) {
    return info(
      "host-name-changes",
      host,
      message,
      `The switch gives each gardenlet ${change}. Tell your other clients.`,
    );
  }
  const fix =
    `The gardenlet of ${unlisted ? someOf(unlisted, 20) : "each seed"} needs ${change}. List it under ` +
    "migrateFrom.gardenlets, or do that yourself at the switch and add host-name-changes to migrateFrom.acknowledged. " +
    "A managed seed needs no entry, unless its Shoot is not reconciled or it has `bootstrap: None`.";
  return error("host-name-changes", host, message, fix);
}

function checkGardenlet({ entry, access }: PreflightInput["gardenlets"][number]): Finding[] {
  const subject = `gardenlet of ${entry.cluster}`;
  if (!access) {
    const message = `namespace ${entry.namespace} lacks Deployment ${entry.deployment} or a kubeconfig in Secret ${entry.secret}`;
    return [error("gardenlet-missing", subject, message, "Correct its entry under migrateFrom.gardenlets.")];
  }
  const [certificate] = certificatesIn(fromBase64(access.certificate ?? ""));
  const user = `gardener.cloud:system:seed:${entry.seed ?? entry.cluster}`;
  if (certificate?.subject.split("\n").includes(`CN=${user}`)) return [];
  const message = `it does not sign in with a certificate for ${user}, which the new garden's seed authorizer expects`;
  return [
    error("gardenlet-identity", subject, message, "Bootstrap it with a token first, or correct `seed` in its entry."),
  ];
}
