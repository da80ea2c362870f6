import { z } from "zod";

export const credentialsSettingSchema = z.never().optional();
