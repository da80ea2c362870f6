import { z } from "zod";
import { jsonAs } from "../input/json-as";

const statusSchema = z.object({
  kind: z.literal("Status"),
  reason: z.string().optional(),
  message: z.string().optional(),
  details: z.object({ name: z.string().optional() }).optional(),
});

/** A cluster could not be read or written. The message is for the user and holds no credential. */
export class ClusterError extends Error {
  override readonly name: string = "ClusterError";
}

/** The server was not reached at all, as opposed to refusing us or being refused. */
export class Unreachable extends ClusterError {}

/** The API server answered, with a status other than success. */
export class ApiError extends ClusterError {
  override readonly name = "ApiError";
  readonly reason: string | undefined;
  /** The words of the server or its webhook, without ours. */
  readonly serverMessage: string | undefined;
  /** The server named the object that it does not have. A 404 from a proxy, or for an unknown kind, does not. */
  readonly objectAbsent: boolean;
  /** The server does not know the kind. It says so in a Status without a name, or `confirmed` it in its discovery. */
  readonly kindAbsent: boolean;

  constructor(
    request: string,
    readonly status: number,
    body: string,
    confirmed = false,
  ) {
    const answer = jsonAs(statusSchema, body);
    super(`${request} failed with status ${status}: ${answer?.message ?? "no reason given"}${advice(status)}`);
    this.reason = answer?.reason;
    this.serverMessage = answer?.message;
    this.objectAbsent = status === 404 && answer?.details?.name !== undefined;
    this.kindAbsent = status === 404 && !this.objectAbsent && (answer !== undefined || confirmed);
  }
}

export function hasStatus(error: unknown, status: number): error is ApiError {
  return error instanceof ApiError && error.status === status;
}

/** For a `catch`: undefined if the server does not have the object, and any other error is thrown on. */
export function unlessAbsent(error: unknown): undefined {
  if (!(error instanceof ApiError && error.objectAbsent)) throw error;
}

/** The same if the kubeconfig's user may not read it. */
export function unlessForbidden(error: unknown): undefined {
  if (!hasStatus(error, 403)) throw error;
}

/** A fault that may go away by itself: no answer, 429 or 5xx. */
export function isPassing(error: ClusterError): boolean {
  return !(error instanceof ApiError) || error.status >= 500 || error.status === 429;
}

function advice(status: number): string {
  if (status === 401) return ". The kubeconfig's credentials were refused: renew them.";
  if (status === 403) return ". Grant the kubeconfig's user this right.";
  if (status === 404) return ". Check that the kubeconfig names the right cluster.";
  return "";
}
