import { hasStatus } from "./api-error";

const attempts = 6;

/** Repeats a read-decide-write step while someone else's write gets between its read and its write. */
export async function retryOnConflict<T>(step: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await step();
    } catch (error) {
      if (!hasStatus(error, 409) || attempt >= attempts) throw error;
    }
  }
}
