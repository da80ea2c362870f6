import { z } from "zod";
import { kinds } from "../../../cluster/kinds";
import { retryOnConflict } from "../../../cluster/retry-on-conflict";
import { writeOver } from "../../../cluster/write-over";
import { stringMap } from "../../../objects/kube-object";
import type { Step } from "../../shared/write/step";
import { hasMarks } from "../plan/marks";
import { lookAt, openForWriting, placeHints, placeSchema, requireBasis } from "./shoot-place";

const inputs = placeSchema.extend({ name: z.string(), labels: stringMap, annotations: stringMap });

/** Asks the resource manager for the nodes' token, which it then keeps in this secret. So the data is never touched. */
export const accessSecretStep: Step<z.infer<typeof inputs>> = {
  type: "shootwright:nodes:AccessSecret",
  inputs,
  ignoredInDiff: [...placeHints],

  async pendingWork(wanted, context) {
    const live = await lookAt(wanted, context).named(kinds.secret, wanted.name);
    if (!live) return "the secret is missing";
    return hasMarks(live, wanted) ? undefined : "the secret was edited";
  },

  async apply(wanted, context) {
    const { client, reader } = await openForWriting(wanted, context);
    const { namespace, name, labels, annotations } = wanted;
    const fields = { metadata: { namespace, name, labels, annotations } };
    await retryOnConflict(async () => {
      requireBasis(wanted, await reader.configs(), context);
      await writeOver(client, kinds.secret, await reader.named(kinds.secret, name), fields);
    });
    return {};
  },
};
