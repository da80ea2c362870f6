import { lines } from "../formats";
import { type Piece, plainFile } from "../piece";

/** journald deletes whole files only, so a limit on age needs a new file each day. */
export function journald(): Piece {
  const text = lines("[Journal]", "MaxFileSec=24h", "MaxRetentionSec=14day");
  return { units: [], files: [plainFile("/etc/systemd/journald.conf", 0o644, text)] };
}
