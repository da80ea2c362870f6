import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:https";
import path from "node:path";
import { z } from "zod";
import { kinds } from "../../cluster/kinds";
import type { KubeClient } from "../../cluster/kube-client";
import { createAuthority } from "../cluster/certificates";
import type { Cluster } from "../cluster/cluster";
import { temporaryFolder } from "../folders";
import { startProcess } from "../processes";
import type { Pod, PodOutcome } from "../stand-ins/pod-status";
import { findOnPath } from "../tools/find-tool";
import { copySnapshots, restoreSnapshot } from "./snapshot-store";

const containerSchema = z.object({
  name: z.string(),
  image: z.string(),
  command: z.array(z.string()).default([]),
  args: z.array(z.string()).default([]),
  volumeMounts: z.array(z.object({ name: z.string(), mountPath: z.string() })).default([]),
});
type Container = z.infer<typeof containerSchema>;
const podSpecSchema = z.object({
  initContainers: z.array(containerSchema).default([]),
  containers: z.array(containerSchema),
  volumes: z.array(z.object({ name: z.string(), hostPath: z.object({ path: z.string() }).optional() })).default([]),
});

export const rehearsalNode = { name: "node-1", addresses: ["127.0.0.1"] };

/** Plays the containers of the migration's Jobs, and serves their logs as a kubelet does. */
export class JobPods {
  private readonly logs = new Map<string, string>();

  /** `askSidecar` stands for curl and the network: it gets the URL, and throws if nothing would answer. */
  constructor(private readonly askSidecar: (url: URL) => Promise<string>) {}

  async serveLogs(cluster: Cluster): Promise<void> {
    const { certificate: cert, key } = createAuthority({ commonName: "kubelet", key: cluster.authority.key });
    const server = createServer({ cert, key }, (request, response) => {
      const log = this.logs.get(request.url?.split("?")[0] ?? "");
      response.writeHead(log === undefined ? 404 : 200).end(log);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const { port } = z.object({ port: z.number() }).parse(server.address());
    const status = { daemonEndpoints: { kubeletEndpoint: { Port: port } } };
    await cluster.client.mergePatch(kinds.node, rehearsalNode, { status }, "status");
    cluster.onStop(async () => server.close().closeAllConnections());
  }

  async run(client: KubeClient, pod: Pod): Promise<PodOutcome> {
    const { initContainers, containers, volumes } = podSpecSchema.parse(pod.spec);
    const folders = new Map(volumes.map(({ name, hostPath }) => [name, hostPath?.path]));
    const statuses: object[] = [];
    let exitCode = 0;
    for (const container of [...initContainers, ...containers]) {
      if (exitCode !== 0) break;
      const log = await this.play(container, folders).catch((error) => {
        exitCode = 1;
        return String(error);
      });
      const { name, image } = container;
      this.logs.set(`/containerLogs/${pod.metadata.namespace}/${pod.metadata.name}/${name}`, log);
      const status = { name, image, imageID: "", ready: false, restartCount: 0, state: { terminated: { exitCode } } };
      if (initContainers.includes(container)) statuses.push(status);
    }
    await client.mergePatch(kinds.pod, pod.metadata, { status: { initContainerStatuses: statuses } }, "status");
    return { state: "exited", exitCode };
  }

  private async play(
    { command, args, volumeMounts }: Container,
    folders: Map<string, string | undefined>,
  ): Promise<string> {
    if (command[0] === "curl") return this.askSidecar(new URL(command.at(-1) ?? ""));
    const flag = (name: string): string => args.find((arg) => arg.startsWith(`--${name}=`))?.split("=")[1] ?? "";
    if (args.some((arg) => /storage-provider=(?!Local$)/.test(arg))) {
      throw new Error("the rehearsal has no store but Local");
    }
    const home = temporaryFolder("job");
    for (const { name, mountPath } of volumeMounts) {
      const folder = folders.get(name);
      if (!folder) continue;
      mkdirSync(folder, { recursive: true });
      symlinkSync(folder, path.join(home, path.relative("/home/nonroot", mountPath)));
    }
    // The real program is the better judge, where there is one.
    const real = findOnPath("etcdbrctl");
    if (real) {
      const { status, output } = await startProcess(
        real,
        args.map((arg) => arg.replace("=/tmp/", `=${home}/`)),
        { env: { HOME: home } },
      ).done;
      if (status !== 0) throw new Error(output);
      return output;
    }
    const prefix = (side: string): string =>
      path.join(home, flag(`${side}store-container`), flag(`${side}store-prefix`));
    if (args[0] === "restore") return (await restoreSnapshot(prefix(""))).log;
    return copySnapshots(prefix("source-"), prefix(""), Number(flag("max-backups-to-copy")));
  }
}
