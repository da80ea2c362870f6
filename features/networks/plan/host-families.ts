import type { Networks } from "../../../config/networks";
import type { FindingCode } from "../../../findings/codes/catalogue";
import type { Problem } from "../../../findings/problem";
import type { IpFamily } from "../../../objects/cidr";
import { someOf } from "../../shared/plan/some-of";
import { familyOf } from "./unsafe-changes";

/** The IP families of what a conversion does not reconfigure. Undefined is "could not be seen". */
export interface HostFamilies {
  readonly nodes: readonly { readonly name: string; readonly families: readonly IpFamily[] }[] | undefined;
  readonly apiServer: readonly IpFamily[] | undefined;
}

const namesShown = 5;

export function hostWarnings({ serviceNetwork }: Networks, hosts: HostFamilies, converting: boolean): Problem[] {
  const family = familyOf(serviceNetwork[1]);
  if (!family) return [];
  const problems: Problem[] = [];
  const add = (severity: Problem["severity"], code: FindingCode, message: string, fix: string): void =>
    void problems.push({ code, severity, message, fix, path: ["serviceNetwork", 1] });
  const lacking = (hosts.nodes ?? []).filter(({ families }) => !families.includes(family)).map(({ name }) => name);
  if (lacking.length > 0) {
    const message = `${lacking.length} of ${hosts.nodes?.length} nodes have no ${family} address: ${someOf(lacking, namesShown)}`;
    add("warning", "nodes-lack-family", message, "Give the hosts such addresses, and the kubelets both in --node-ip.");
  }
  if (hosts.apiServer && !hosts.apiServer.includes(family)) {
    const fix = `Set its --service-cluster-ip-range to ${serviceNetwork.join(",")}.`;
    add("warning", "api-server-lacks-family", `the API server has no ${family} service range`, fix);
  }
  const unseen = [...(hosts.nodes ? [] : ["the nodes"]), ...(hosts.apiServer ? [] : ["the API server"])];
  if (converting && unseen.length > 0) {
    const message = `cannot tell the IP families of ${unseen.join(" and ")}`;
    add("info", "host-families-unknown", message, `Check that ${family} is set up there before you convert.`);
  }
  return problems;
}
