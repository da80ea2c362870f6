// Matches admission plugin ShootResourceReservation, Gardener 1.93 to 1.155.
import { milliQuantity, milliValue, quantity, storedQuantity, wholeQuantity, wholeValue } from "./quantity";

export interface DefaultReservation {
  readonly cpu: string;
  readonly memory: string;
  readonly pid: string;
}

export const STATIC_RESERVATION: DefaultReservation = { cpu: "80m", memory: "1Gi", pid: "20k" };

const MI = 2n ** 20n;
const GI = 2n ** 30n;

/** What `useGKEFormula` reserves on a machine type of this capacity. */
export function gkeReservation(cpu: string, memory: string): DefaultReservation {
  return {
    cpu: storedQuantity(milliQuantity(reservedMillicores(milliValue(quantity(cpu))), "binary")),
    memory: storedQuantity(wholeQuantity(reservedBytes(wholeValue(quantity(memory))), "binary")),
    pid: STATIC_RESERVATION.pid,
  };
}

function reservedMillicores(millicores: bigint): bigint {
  const cores = millicores / 1000n;
  const firstTwo = (millicores > 0n ? 60n : 0n) + (millicores > 1000n ? 10n : 0n);
  return firstTwo + slice(cores, 2n, 4n) * 5n + (slice(cores, 4n) * 5n) / 2n;
}

/** Each share is rounded down by itself, which shows in the last digits of the text that is hashed. */
function reservedBytes(bytes: bigint): bigint {
  if (bytes < GI) return 255n * MI;
  return (
    slice(bytes, 0n, 4n * GI) / 4n +
    slice(bytes, 4n * GI, 8n * GI) / 5n +
    slice(bytes, 8n * GI, 16n * GI) / 10n +
    (slice(bytes, 16n * GI, 128n * GI) / 100n) * 6n +
    (slice(bytes, 128n * GI) / 100n) * 2n
  );
}

/** How much of `amount` lies between `from` and `to`. */
function slice(amount: bigint, from: bigint, to: bigint = amount): bigint {
  const top = amount < to ? amount : to;
  return top > from ? top - from : 0n;
}
