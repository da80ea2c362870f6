import { type OscSpec, oscSpecSchema } from "./content/osc-spec";

/** A spec as resource inputs. With each text under its own name, a diff says which file changed, and shows no other. */
export interface SpecTexts {
  /** Everything else, as JSON: one string costs the engine far less than a tree. */
  readonly outline: string;
  readonly units: Readonly<Record<string, string>>;
  readonly files: Readonly<Record<string, string>>;
}

export function splitSpec(spec: OscSpec): SpecTexts {
  const units: Record<string, string> = {};
  const files: Record<string, string> = {};
  const outline = mapTexts(spec, (kind, name, text) => {
    (kind === "unit" ? units : files)[name] = text;
    return "";
  });
  return { outline: JSON.stringify(outline), units, files };
}

export function joinSpec({ outline, units, files }: SpecTexts): OscSpec {
  const spec = oscSpecSchema.parse(JSON.parse(outline));
  return mapTexts(spec, (kind, name) => (kind === "unit" ? units : files)[name] ?? "");
}

function mapTexts(spec: OscSpec, map: (kind: "unit" | "file", name: string, text: string) => string): OscSpec {
  return {
    ...spec,
    units: spec.units.map((unit) =>
      unit.content === undefined ? unit : { ...unit, content: map("unit", unit.name, unit.content) },
    ),
    files: spec.files.map((file) => {
      const { inline } = file.content;
      if (!inline) return file;
      return {
        ...file,
        content: { ...file.content, inline: { ...inline, text: map("file", file.path, inline.text) } },
      };
    }),
  };
}
