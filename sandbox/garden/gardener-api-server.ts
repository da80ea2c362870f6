import { writeFileSync } from "node:fs";
import { get } from "node:https";
import path from "node:path";
import { type ApiServer, users } from "../cluster/api-server";
import { createAuthority, issueCertificate } from "../cluster/certificates";
import { awaitServer, freePort, retryIfPortTaken } from "../cluster/server";
import { temporaryFolder } from "../folders";
import { type RunningProcess, startProcess } from "../processes";
import { findGardenerProgram } from "../tools/gardener-programs";
import { applyAs } from "./kinds";

const service = { namespace: "kube-system", name: "gardener-apiserver" };

const groupVersions = [
  ["core.gardener.cloud", "v1beta1"],
  ["core.gardener.cloud", "v1"],
  ["security.gardener.cloud", "v1alpha1"],
  ["operations.gardener.cloud", "v1alpha1"],
  ["seedmanagement.gardener.cloud", "v1alpha1"],
] as const;

export interface GardenerApiServerOptions {
  /** It keeps its objects under `/registry-gardener`, so kube-apiserver's etcd will do. */
  readonly etcdUrl: string;
  /** The labels of the Shoots whose `kubeReserved` is sized by machine type; `{}` for all. @default none */
  readonly sizeReservationsOf?: Readonly<Record<string, string>> | undefined;
  /** Such as `--encryption-provider-config=FILE`. They come after the sandbox's own. */
  readonly flags?: readonly string[] | undefined;
}

/** The flags that a kube-apiserver needs to pass requests on to gardener-apiserver. */
export function aggregationFlags(): string[] {
  const authority = createAuthority({ commonName: "front-proxy-ca" });
  const proxy = issueCertificate(authority, { commonName: "front-proxy" });
  return [
    ...fileFlags({
      "requestheader-client-ca-file": authority.certificate,
      "proxy-client-cert-file": proxy.certificate,
      "proxy-client-key-file": proxy.key,
    }),
    "--requestheader-allowed-names=front-proxy",
    "--requestheader-username-headers=X-Remote-User",
    "--requestheader-group-headers=X-Remote-Group",
    "--requestheader-extra-headers-prefix=X-Remote-Extra-",
  ];
}

/** The real gardener-apiserver, behind a kube-apiserver that was started with `aggregationFlags`. */
export async function startGardenerApiServer(
  front: ApiServer,
  options: GardenerApiServerOptions,
): Promise<RunningProcess> {
  const executable = await findGardenerProgram("gardener-apiserver");
  const hosts = ["localhost", `${service.name}.${service.namespace}.svc`];
  const serving = issueCertificate(front.authority, { commonName: service.name, hosts });
  const kubeconfig = front.kubeconfigFor(users.controllers, ["system:masters"]);
  const flags = [
    `--etcd-servers=${options.etcdUrl}`,
    "--bind-address=127.0.0.1",
    "--cluster-identity=sandbox",
    "--log-format=text",
    "--enable-priority-and-fairness=false",
    "--feature-gates=InPlaceNodeUpdates=true,VersionClassificationLifecycle=true",
    // A refusal would otherwise outlast the binding that ends it.
    "--authorization-webhook-cache-unauthorized-ttl=0s",
    ...["kubeconfig", "authentication-kubeconfig", "authorization-kubeconfig"].map((name) => `--${name}=${kubeconfig}`),
    ...fileFlags({
      "tls-cert-file": serving.certificate,
      "tls-private-key-file": serving.key,
      "admission-control-config-file": JSON.stringify(admissionConfiguration(options)),
    }),
    ...(options.flags ?? []),
  ];
  return retryIfPortTaken(async () => {
    const port = await freePort();
    const server = startProcess(executable, [...flags, `--secure-port=${port}`]);
    // Registered any earlier, it would be found down, and asked again only after a growing pause.
    await awaitServer(service.name, server, () => isReady(port, front.authority.certificate));
    await register(front, port);
    await awaitServer(service.name, server, () => isAggregated(front));
    return server;
  });
}

function admissionConfiguration({ sizeReservationsOf }: GardenerApiServerOptions): object {
  const configuration = {
    apiVersion: "shootresourcereservation.admission.gardener.cloud/v1alpha1",
    kind: "Configuration",
    useGKEFormula: true,
    selector: { matchLabels: sizeReservationsOf },
  };
  const plugins = sizeReservationsOf ? [{ name: "ShootResourceReservation", configuration }] : [];
  return { apiVersion: "apiserver.config.k8s.io/v1", kind: "AdmissionConfiguration", plugins };
}

/** Applied and not created, since an etcd restored from a backup has them already, with another port. */
async function register({ client, authority }: ApiServer, port: number): Promise<void> {
  const spec = { type: "ExternalName", externalName: "localhost" };
  await applyAs(client, "sandbox", { apiVersion: "v1", kind: "Service", metadata: service, spec });
  const target = { service: { ...service, port }, caBundle: btoa(authority.certificate) };
  for (const [group, version] of groupVersions) {
    await applyAs(client, "sandbox", {
      apiVersion: "apiregistration.k8s.io/v1",
      kind: "APIService",
      metadata: { name: `${version}.${group}` },
      spec: { group, version, groupPriorityMinimum: 10_000, versionPriority: version === "v1" ? 20 : 10, ...target },
    });
  }
}

function isReady(port: number, ca: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const options = { ca, servername: "localhost", agent: false, signal: AbortSignal.timeout(5000) };
    const request = get(`https://127.0.0.1:${port}/readyz`, options);
    request.on("response", (answer) => resolve(answer.resume().statusCode === 200)).on("error", reject);
  });
}

async function isAggregated({ client }: ApiServer): Promise<boolean> {
  await Promise.all(groupVersions.map(([group, version]) => client.request("GET", `/apis/${group}/${version}`)));
  return true;
}

/** Writes each text to a file, and gives the flags that name the files. */
function fileFlags(texts: Readonly<Record<string, string>>): string[] {
  const folder = temporaryFolder("garden");
  return Object.entries(texts).map(([flag, text]) => {
    writeFileSync(path.join(folder, flag), text);
    return `--${flag}=${path.join(folder, flag)}`;
  });
}
