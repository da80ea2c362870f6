import type { OscFile, OscUnit } from "./osc-spec";

/** One part of a node's configuration. */
export interface Piece {
  readonly units: readonly OscUnit[];
  readonly files: readonly OscFile[];
}

export const NOTHING: Piece = { units: [], files: [] };

export function joinPieces(...pieces: readonly Piece[]): { units: OscUnit[]; files: OscFile[] } {
  return { units: pieces.flatMap(({ units }) => units), files: pieces.flatMap(({ files }) => files) };
}

export function pathsOf(files: readonly OscFile[]): string[] {
  return files.map(({ path }) => path);
}

export function encodedFile(path: string, permissions: number, text: string): OscFile {
  return { path, permissions, content: { inline: { encoding: "b64", text } } };
}

export function plainFile(path: string, permissions: number, text: string): OscFile {
  return { path, permissions, content: { inline: { encoding: "", text } } };
}

export function imageFile(path: string, permissions: number, image: string, filePathInImage: string): OscFile {
  return { path, permissions, content: { imageRef: { image, filePathInImage } } };
}

/** A file that machine-controller-manager fills in for each machine. */
export function placeholderFile(path: string, permissions: number, name: "BOOTSTRAP_TOKEN" | "MACHINE_NAME"): OscFile {
  return { path, permissions, content: { inline: { encoding: "", text: `<<${name}>>` }, transmitUnencoded: true } };
}
