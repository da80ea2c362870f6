import { accessSync, constants, statSync } from "node:fs";
import path from "node:path";
import { type Checked, error, type Finding } from "../../../findings/finding";

export interface Tools {
  readonly etcd: string;
  /** `etcdutl`, or the `etcdctl` of etcd 3.4. */
  readonly etcdctl: string;
  readonly kubeApiserver: string;
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Each from its flag, or else from `searchPath`. The program that restores is looked for beside etcd first. */
export function findTools(given: Partial<Tools>, searchPath = ""): Checked<Tools> {
  const onPath = searchPath.split(path.delimiter).filter(Boolean);
  const findings: Finding[] = [];
  const find = (flag: string, file: string | undefined, folders: readonly string[], names = [flag]): string => {
    const candidates = file ? [file] : folders.flatMap((folder) => names.map((name) => path.join(folder, name)));
    const found = candidates.find(isProgram);
    if (found) return path.resolve(found);
    const fix =
      `Put it on PATH, or give its path with --${flag}. This installs all three: ` +
      "micromamba create --prefix ./tools --channel conda-forge etcd kubernetes-server";
    const message = file ? `${file} is not a program that can be run` : "it is not on PATH";
    findings.push(error("tool-missing", names.join(" or "), message, fix));
    return "";
  };
  const etcd = find("etcd", given.etcd, onPath);
  const tools = {
    etcd,
    etcdctl: find("etcdctl", given.etcdctl, etcd ? [path.dirname(etcd), ...onPath] : onPath, ["etcdutl", "etcdctl"]),
    kubeApiserver: find("kube-apiserver", given.kubeApiserver, onPath),
  };
  return { value: findings.length > 0 ? undefined : tools, findings };
}
