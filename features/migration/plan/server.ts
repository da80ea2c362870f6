import { posix } from "node:path";
import { releaseOfTag, tagOfImage } from "../../../gardener/image-tag";
import { parseVersion, type Version } from "../../../gardener/version";
import type { KubeObject } from "../../../objects/kube-object";
import { type Container, migrationWorkloadSchema, type Volume } from "./migration-workload";

export interface SecretKey {
  readonly secret: string;
  readonly key: string;
}

/** A shell's script holds the whole command line in one argument. */
function wordsOf(line: readonly string[]): string[] {
  if (!/(^|\/)(ba|a|da)?sh$/.test(line[0] ?? "")) return line.map((word) => word.trim());
  return line.flatMap((script) => script.replace(/["']/g, "").split(/[\s\\;]+/));
}

/** One container of a workload, as a command line and the files that it names. */
export class Server {
  private constructor(
    readonly container: Container,
    private readonly volumes: readonly Volume[],
  ) {}

  /** The first container that has the flag, or else the one with this name, or else none. */
  static of(workload: KubeObject | undefined, flag: string, name: string): Server | undefined {
    if (!workload) return undefined;
    const { containers, volumes } = migrationWorkloadSchema.parse(workload).spec.template.spec;
    const servers = containers.map((container) => new Server(container, volumes));
    return servers.find((server) => server.flag(flag)) ?? servers.find(({ container }) => container.name === name);
  }

  /** Every value of a flag, written as `--name=value` or `--name value`. */
  flags(name: string): string[] {
    const words = wordsOf([...this.container.command, ...this.container.args]);
    return words.flatMap((word, index) => {
      if (word === `--${name}`) return words.slice(index + 1, index + 2);
      return word.startsWith(`--${name}=`) ? [word.slice(name.length + 3)] : [];
    });
  }

  /** Of all its flags, each once. */
  get flagNames(): string[] {
    const words = wordsOf([...this.container.command, ...this.container.args]);
    return [...new Set(words.flatMap((word) => /^--([\w.-]+)(=|$)/.exec(word)?.[1] ?? []))];
  }

  /** The last value counts. */
  flag(name: string): string | undefined {
    return this.flags(name).at(-1);
  }

  variable(name: string): string | undefined {
    return this.container.env.findLast((variable) => variable.name === name)?.value;
  }

  /** By its image's tag, which may lack the patch. */
  get version(): Version | undefined {
    const tag = tagOfImage(this.container.image);
    return releaseOfTag(tag) ?? (tag.includes(".") ? parseVersion(tag) : undefined);
  }

  /** The volume that a path lies in, and the path inside it. */
  volumeAt(path: string): { readonly volume: Volume; readonly rest: string } | undefined {
    const [mount] = this.container.volumeMounts
      .filter(({ mountPath }) => !posix.relative(mountPath, path).startsWith(".."))
      .toSorted((a, b) => b.mountPath.length - a.mountPath.length);
    const volume = this.volumes.find(({ name }) => name === mount?.name);
    return mount && volume && { volume, rest: posix.join(mount.subPath ?? "", posix.relative(mount.mountPath, path)) };
  }

  /** The Secret behind the file that a flag names. */
  fileOf(flag: string): SecretKey | undefined {
    const path = this.flag(flag);
    const found = path ? this.volumeAt(path) : undefined;
    if (!found?.volume.secret) return undefined;
    const { secretName, items } = found.volume.secret;
    return { secret: secretName, key: items.find((item) => item.path === found.rest)?.key ?? found.rest };
  }

  /** The volume whose mount point ends with this folder. */
  volumeEndingIn(folder: string): Volume | undefined {
    const mount = this.container.volumeMounts.find(
      ({ mountPath }) => posix.basename(mountPath) === posix.basename(folder),
    );
    return this.volumes.find(({ name }) => name === mount?.name);
  }
}

export interface LegacyServers {
  readonly "kube-apiserver": Server | undefined;
  readonly "gardener-apiserver": Server | undefined;
  readonly sidecar: Server | undefined;
}

export function legacyServers(
  objects: Readonly<Partial<Record<"kubeApiServer" | "gardenerApiServer" | "etcd", KubeObject | undefined>>>,
): LegacyServers {
  return {
    "kube-apiserver": Server.of(objects.kubeApiServer, "etcd-servers", "kube-apiserver"),
    "gardener-apiserver": Server.of(objects.gardenerApiServer, "etcd-servers", "gardener-apiserver"),
    sidecar: Server.of(objects.etcd, "storage-provider", "backup-restore"),
  };
}

/** The Service name in a server's `--etcd-servers`. */
export function etcdHost(server: Server | undefined): string | undefined {
  return /^(?:\w+:\/\/)?([^.:,/]+)/.exec(server?.flag("etcd-servers") ?? "")?.[1];
}
