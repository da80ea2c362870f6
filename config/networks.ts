import { z } from "zod";

export const networksSectionSchema = z.never().optional();
