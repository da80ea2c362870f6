import { EngineClient } from "@pulumi/pulumi/proto/engine_grpc_pb";
import { LogRequest, LogSeverity } from "@pulumi/pulumi/proto/engine_pb";
import { printableLines } from "../findings/plain-text";
import { grpc } from "./sdk-modules";

export type LogKind = "progress" | "info" | "warning";

/** Writes under a resource in the engine's display. Inside a plugin, `pulumi.log` and stdout reach nobody. */
export function engineLog(address: string): (urn: string, kind: LogKind, message: string) => void {
  const engine = new EngineClient(address, grpc.credentials.createInsecure());
  return (urn, kind, message) => {
    const request = new LogRequest()
      .setUrn(urn)
      .setMessage(printableLines(message))
      .setSeverity(kind === "warning" ? LogSeverity.WARNING : LogSeverity.INFO)
      .setEphemeral(kind === "progress");
    // A line that cannot be shown is no reason to fail a write.
    engine.log(request, () => undefined);
  };
}
