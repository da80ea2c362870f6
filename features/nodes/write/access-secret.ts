import { z } from "zod";
import { kinds } from "../../../cluster/kinds";
import { patchOrCreate } from "../../../cluster/patch-or-create";
import { stringMap } from "../../../objects/kube-object";
import type { Step } from "../../shared/write/step";
import { hasMarks } from "../plan/marks";
import { lookAt, openForWriting, placeSchema } from "./shoot-place";

const inputs = placeSchema.extend({ name: z.string(), labels: stringMap, annotations: stringMap });

/** Asks the resource manager for the nodes' token, which it then keeps in this secret. So the data is never touched. */
export const accessSecretStep: Step<z.infer<typeof inputs>> = {
  type: "shootwright:nodes:AccessSecret",
  inputs,

  async pendingWork(wanted, context) {
    const live = await lookAt(wanted, context).named(kinds.secret, wanted.name);
    if (!live) return "the secret is missing";
    return hasMarks(live, wanted) ? undefined : "the secret was edited";
  },

  async apply({ cluster, ...metadata }, context) {
    const { client } = await openForWriting({ cluster, namespace: metadata.namespace }, context);
    await patchOrCreate(client, kinds.secret, { metadata }, { type: "Opaque" });
    return {};
  },
};
