import { kinds } from "../../../cluster/kinds";
import type { ObjectSource } from "../../../cluster/object-source";
import { fieldAt } from "../plan/garden-facts";
import { gatewayService } from "../plan/garden-plan";

/** The host name or IP address of the virtual garden's load balancer, once it has one. */
export async function readGatewayAddress(source: ObjectSource): Promise<string | undefined> {
  const service = await source.get(kinds.service, gatewayService);
  const ingress = ["status", "loadBalancer", "ingress", 0];
  return service && (fieldAt(service, [...ingress, "hostname"]) ?? fieldAt(service, [...ingress, "ip"]))?.text;
}
