import { defineKind } from "../../../cluster/kinds";

const operator = "operator.gardener.cloud/v1alpha1";

export const gardenKind = defineKind(operator, "Garden");
export const extensionKind = defineKind(operator, "Extension");
