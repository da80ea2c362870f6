import { parseVersion, type Version } from "./version";

/** An image's tag: its digest if it has only that, and `latest` if it has neither. */
export function tagOfImage(image: string): string {
  const [name = "", digest] = image.split("@");
  return /:([^:/]+)$/.exec(name)?.[1] ?? digest ?? "latest";
}

/** The release that an image tag names. A mirror's suffix, as in `v1.140.5-fips`, makes it no other. */
export function releaseOfTag(tag: string): Version | undefined {
  return parseVersion(/^v?\d+\.\d+\.\d+/.exec(tag)?.[0] ?? "");
}
