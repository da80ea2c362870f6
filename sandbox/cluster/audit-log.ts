import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import type { KubeClient } from "../../cluster/kube-client";
import { eventually } from "../eventually";
import { temporaryFolder } from "../folders";
import { users } from "./api-server";

const writeVerbs = ["create", "update", "patch", "delete", "deletecollection"];

const policy = {
  apiVersion: "audit.k8s.io/v1",
  kind: "Policy",
  omitStages: ["RequestReceived"],
  rules: [
    { level: "None", users: ["system:apiserver", users.controllers] },
    { level: "Request", verbs: writeVerbs },
    { level: "Metadata" },
  ],
};

const eventSchema = z.object({
  stage: z.string(),
  verb: z.string(),
  requestURI: z.string(),
  requestReceivedTimestamp: z.string(),
  user: z.object({ username: z.string().default("") }),
  objectRef: z
    .object({ resource: z.string(), subresource: z.string(), namespace: z.string(), name: z.string() })
    .partial()
    .optional(),
  responseStatus: z.object({ code: z.number() }).optional(),
  requestObject: z.unknown().optional(),
});

export interface AuditedRequest {
  /** Kubernetes' own: `get`, `list`, `watch`, `create`, `update`, `patch`, `delete`. */
  readonly verb: string;
  readonly uri: string;
  readonly user: string;
  /** When the server received it, to the microsecond. */
  readonly time: string;
  /** The plural, such as `secrets`. */
  readonly resource?: string | undefined;
  readonly subresource?: string | undefined;
  readonly namespace?: string | undefined;
  readonly name?: string | undefined;
  readonly status: number | undefined;
  /** Of a write. */
  readonly body: unknown;
}

export interface AuditLog {
  /** The requests since the last `clear`, in order of arrival. @param user @default that of `cluster.kubeconfig` */
  requests(user?: string): Promise<AuditedRequest[]>;
  /** Those that change something, refused ones included; dry runs are left out. */
  writes(user?: string): Promise<AuditedRequest[]>;
  clear(): Promise<void>;
}

/** The API server's flags for an audit log, and its reader once that server runs. */
export function prepareAuditLog(): { flags: string[]; open(client: KubeClient): AuditLog } {
  const folder = temporaryFolder("audit");
  const policyFile = path.join(folder, "policy.json");
  const logFile = path.join(folder, "audit.log");
  writeFileSync(policyFile, JSON.stringify(policy));
  return {
    flags: [`--audit-policy-file=${policyFile}`, `--audit-log-path=${logFile}`, "--audit-log-maxsize=100000"],
    open: (client) => openAuditLog(logFile, client),
  };
}

function openAuditLog(file: string, client: KubeClient): AuditLog {
  let start = 0;
  // An event is logged after its answer is sent. A request of our own marks how far the log has caught up.
  const readLines = async (): Promise<string[]> => {
    const mark = randomUUID();
    await client.request("GET", `/version?mark=${mark}`);
    return eventually("the audit log", () => {
      const lines = readFileSync(file, "utf8").split("\n").slice(0, -1);
      return lines.findLast((line) => line.includes(mark)) !== undefined && lines;
    });
  };
  const requests = async (user: string = users.kubeconfig): Promise<AuditedRequest[]> =>
    (await readLines())
      .slice(start)
      .flatMap(parseEvent)
      .filter((request) => request.user === user)
      .sort((a, b) => a.time.localeCompare(b.time));
  return {
    requests,
    writes: async (user) =>
      (await requests(user)).filter(({ verb, uri }) => writeVerbs.includes(verb) && !uri.includes("dryRun=")),
    async clear() {
      start = (await readLines()).length;
    },
  };
}

function parseEvent(line: string): AuditedRequest[] {
  const event = eventSchema.parse(JSON.parse(line));
  // A watch is logged when it starts and again when it ends.
  if (event.verb === "watch" && event.stage !== "ResponseStarted") return [];
  const { verb, requestURI: uri, requestReceivedTimestamp: time, requestObject: body } = event;
  return [{ verb, uri, time, user: event.user.username, ...event.objectRef, status: event.responseStatus?.code, body }];
}
