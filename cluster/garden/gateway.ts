import { fieldAt } from "../../config/garden-facts";
import { gatewayService } from "../../plan/garden/garden-plan";
import { kinds } from "../kinds";
import type { ObjectSource } from "../object-source";

/** The host name or IP address of the virtual garden's load balancer, once it has one. */
export async function readGatewayAddress(source: ObjectSource): Promise<string | undefined> {
  const service = await source.get(kinds.service, gatewayService);
  const ingress = ["status", "loadBalancer", "ingress", 0];
  return service && (fieldAt(service, [...ingress, "hostname"]) ?? fieldAt(service, [...ingress, "ip"]))?.text;
}
