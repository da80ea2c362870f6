import { credentialCodes } from "./credentials";
import { extensionCodes } from "./extensions";
import { rollCodes } from "./forecast";
import { gardenCodes } from "./garden";
import { gardenSourceCodes } from "./garden-source";
import { inputCodes } from "./input";
import { landscapeCodes } from "./landscape";
import { maintenanceCodes } from "./maintenance";
import { migrationCodes } from "./migration";
import { networkCodes } from "./networks";
import { nodeContentCodes } from "./nodes";
import { ownedShootCodes } from "./owned-shoots";
import { rehearsalCodes } from "./rehearsal";
import { rolloutCodes } from "./rollout";
import { snapshotCodes } from "./snapshots";

/** What each finding code means, by area. The product imports only the type, so that no command loads these texts. */
export const catalogue = {
  "Input files": inputCodes,
  "The landscape and the commands": landscapeCodes,
  Snapshots: snapshotCodes,
  "Roll forecast": rollCodes,
  "The garden as a source": gardenSourceCodes,
  "Provider extensions and the self-check": extensionCodes,
  Maintenance: maintenanceCodes,
  "Applying the fleet": rolloutCodes,
  "Owned shoots": ownedShootCodes,
  "Node configuration": nodeContentCodes,
  "Machine class credentials": credentialCodes,
  "Dual-stack networks": networkCodes,
  "The operator and the Garden": gardenCodes,
  "Migration to the operator": migrationCodes,
  "Rehearsal of a migration": rehearsalCodes,
};

type Catalogue = typeof catalogue;

export type FindingCode = { [Area in keyof Catalogue]: keyof Catalogue[Area] }[keyof Catalogue];
