import { z } from "zod";
import { clusterRefSchema } from "./cluster-entry";

export const migrateFromSchema = z.strictObject({ cluster: clusterRefSchema });
