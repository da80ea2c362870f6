import { z } from "zod";

export const gardenSectionSchema = z.never().optional();
