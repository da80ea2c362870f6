import type { Finding } from "../findings/finding";
import { AccessError } from "./access/kubeconfig";

/** An entry under `clusters` gives no usable kubeconfig. */
export class EntryError extends AccessError {
  constructor(
    message: string,
    readonly advice: Pick<Finding, "fix" | "location">,
  ) {
    super(message);
  }
}
