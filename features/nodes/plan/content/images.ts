import type { NodeSettings } from "../../../../config/node-settings";
import { defaultImage, type NodeImage } from "../../../../gardener/node-images";

export interface ImageChoice {
  readonly settings: NodeSettings;
  readonly gardenerMinor: number;
  /** The tags that follow a version. */
  readonly tags: Partial<Record<NodeImage, string>>;
}

/** The image as nodes pull it, always with a tag or digest. */
export function nodeImageOf(name: NodeImage, { settings, gardenerMinor, tags }: ImageChoice): string {
  const [repository = "", tag = tags[name]] = defaultImage(name, gardenerMinor).split(":");
  const mirrored = settings.registry ? settings.registry + repository.slice(repository.indexOf("/")) : repository;
  const chosen = settings.images?.[name] ?? mirrored;
  return /[:@][^/]*$/.test(chosen) ? chosen : `${chosen}:${tag}`;
}
