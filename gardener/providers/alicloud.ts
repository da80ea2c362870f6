// Matches computeAdditionalHashData of provider-alicloud 1.36.0 to 1.75.0.
import type { Provider } from "./provider";
import { volumesAsListed } from "./values";

export const alicloud: Provider = {
  turns: [
    { release: "1.36.0", gardener: 45 },
    { release: "1.54.0", gardener: 98 },
  ],
  newest: "1.75.0",
  hashVersion2From: "1.54.0",
  hashVersion1GoneFrom: "1.75.0",
  values: volumesAsListed,
};
