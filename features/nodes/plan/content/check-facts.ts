import { DNS_NAME } from "../../../../config/node-settings";
import type { NodeLayout } from "../../../../gardener/node-layout";
import type { ShootProblem } from "../../../forecast/plan/manifest-findings";
import { dnsAddressIn, serviceRanges } from "./cluster-dns";
import type { PoolConfigInput } from "./inputs";
import { logHostOf, logsAreShipped, sshAccessOf } from "./node";

const quoted = JSON.stringify;

/** What was read from the seed, or set in the landscape file, that no node could use. */
export function* checkFacts(input: PoolConfigInput, layout: NodeLayout): Generator<ShootProblem> {
  const { facts, behaviour, settings } = input;
  if (
    !/^https:\/\/(?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?(?:\/[\w./-]*)?$/i.test(facts.apiServerUrl) ||
    !URL.canParse(facts.apiServerUrl)
  ) {
    yield {
      code: "api-server-url-invalid",
      message: `the API server's address ${quoted(facts.apiServerUrl)} is not of the form https://HOST[:PORT]`,
      fix: "Correct status.advertisedAddresses of the Shoot in the seed's Cluster.",
    };
  }
  for (const [name, bundle] of [
    ["ca-bundle", facts.clusterCa.bundle],
    ["ca-kubelet-bundle", facts.kubeletCaBundle],
  ] as const) {
    if (bundle.trim() !== "") continue;
    const message = `bundle.crt of the secret labelled name=${name} in ${facts.namespace} is empty`;
    yield { code: "ca-bundle-empty", message, fix: "Restore that secret." };
  }
  if (layout.nodeAgent && behaviour.version.parts < 3 && !settings?.agentVersion) {
    yield {
      code: "agent-version-unknown",
      message: `Gardener ${behaviour.version.text} does not say which release of the node agent to run`,
      fix: `Give gardenerVersion in full, such as ${behaviour.version.major}.${layout.minor}.0.`,
    };
  }
  yield* checkSshKeys(input, layout);
  yield* checkServiceRanges(input);
  if (logsAreShipped(input) && !DNS_NAME.test(logHostOf(input, layout))) {
    yield {
      code: "log-host-unknown",
      message: `node logging is on, but ${quoted(logHostOf(input, layout))} is no host to send logs to`,
      fix: "Set nodes.logging.ingressDomain to the seed's ingress domain.",
    };
  }
}

function* checkSshKeys({ shoot, facts }: PoolConfigInput, layout: NodeLayout): Generator<ShootProblem> {
  if (!sshAccessOf(shoot, layout)) return;
  const secret = `secret labelled name=ssh-keypair in ${facts.namespace}`;
  if (facts.sshPublicKeys.length === 0) {
    yield {
      code: "ssh-key-missing",
      severity: "warning",
      message: `SSH access is on, but there is no ${secret}, so nodes get no user "gardener"`,
      fix: "Create that secret, or set spec.provider.workersSettings.sshAccess.enabled to false.",
    };
  }
  // The key is not quoted: one of several lines is most likely the private half.
  if (facts.sshPublicKeys.every((key) => /^\P{Cc}+$/u.test(key.trim()))) return;
  const message = `id_rsa.pub of a ${secret} is not one line of text, and authorized_keys has no escapes`;
  yield { code: "ssh-key-invalid", message, fix: "Store one public key there, in OpenSSH's format." };
}

function* checkServiceRanges(input: PoolConfigInput): Generator<ShootProblem> {
  const ranges = serviceRanges(input);
  const problem = { code: "service-range-invalid", path: ["spec", "networking", "services"] } as const;
  const fix = "Set the range of the shoot's services, such as 100.64.0.0/13.";
  if (ranges.length === 0) yield { ...problem, message: "is not known, and the cluster's DNS address lies in it", fix };
  for (const range of ranges) {
    if (dnsAddressIn(range)) continue;
    yield { ...problem, message: `${quoted(range)} is not a range with a tenth address for the cluster's DNS`, fix };
  }
}
