import { valueAt } from "../../../input/document";
import { type Cidr, parseCidr } from "../../../objects/cidr";
import type { Workload } from "../../../objects/workload";

/** A setting of ovnkube under each of its names. Those of the transit range lost the word "switch" in v1.2. */
interface Setting {
  /** In `ovnkube.conf`, as `section.key`. */
  readonly keys: readonly string[];
  readonly flags: readonly string[];
  /** Which the image's `ovnkube.sh` turns into the flag. */
  readonly variables: readonly string[];
  readonly fallback: string;
}

function internal(section: string, flagPrefix: string, stems: readonly string[], fallback: string): Setting {
  return {
    keys: stems.map((stem) => `${section}.${stem}-subnet`),
    flags: stems.map((stem) => `${flagPrefix}-${stem}-subnet`),
    variables: stems.map((stem) => `OVN_${stem.replaceAll("-", "_").toUpperCase()}_SUBNET`),
    fallback,
  };
}

const gateway = (stem: string, fallback: string): Setting => internal("gateway", "gateway", [stem], fallback);
const transit = (family: string, fallback: string): Setting =>
  internal("clustermanager", "cluster-manager", [`${family}-transit`, `${family}-transit-switch`], fallback);

const hybridEnabled: Setting = {
  keys: ["hybridoverlay.enabled"],
  flags: ["enable-hybrid-overlay"],
  variables: ["OVN_HYBRID_OVERLAY_ENABLE"],
  fallback: "false",
};

const hybridRanges: Setting = {
  keys: ["hybridoverlay.cluster-subnets"],
  flags: ["hybrid-overlay-cluster-subnets"],
  variables: ["OVN_HYBRID_OVERLAY_NET_CIDR"],
  fallback: "",
};

/** What ovn-kubernetes v1.3 checks for overlaps when it starts, beside the ranges of pods and services. */
const RANGES = [
  ["join", gateway("v4-join", "100.64.0.0/16")],
  ["join", gateway("v6-join", "fd98::/64")],
  ["masquerade", gateway("v4-masquerade", "169.254.169.0/29")],
  ["masquerade", gateway("v6-masquerade", "fd69::/125")],
  ["transit", transit("v4", "100.88.0.0/16")],
  ["transit", transit("v6", "fd97::/64")],
  ["hybrid overlay", hybridRanges],
] as const;

const SETTINGS = [...RANGES.map(([, setting]) => setting), hybridEnabled];

/** The keys of `ovnkube.conf` that are read here, without their sections. */
export const ownRangeKeys = SETTINGS.flatMap(({ keys }) => keys.map((key) => key.slice(key.indexOf(".") + 1)));

/** Among a container's words: it starts ovnkube itself, so a flag that is not there is not given. */
const STARTS_OVNKUBE = "--config-file";

/**
 * What a container's command, arguments and variables say of these settings, as `--flag=value`, and nothing else.
 * A container with these words as its arguments gives the same again, so a snapshot can keep just them.
 */
export function rangeFlags(container: unknown): string[] {
  const listAt = (field: string): unknown[] => [valueAt(container, [field]) ?? []].flat();
  const variables = new Map(listAt("env").map((each) => [valueAt(each, ["name"]), valueAt(each, ["value"]) ?? ""]));
  const text = [...listAt("command"), ...listAt("args")]
    .join(" ")
    .replace(/^\s*#.*/gm, "")
    .replace(/\$[({](\w+)[)}]/g, (whole, name) => String(variables.get(name) ?? whole));
  const words = SETTINGS.flatMap((setting) => {
    const isSwitch = setting === hybridEnabled;
    const value = isSwitch ? "(?:=[\"']?(\\w+))?" : "[=\\s]+[\"']?([\\da-fA-F:.,/]+)";
    const flags = text.matchAll(new RegExp(`(?<![\\w-])--?(?:${setting.flags.join("|")})${value}`, "g"));
    return [...[...flags].map(([, given = "true"]) => given), ...setting.variables.map((name) => variables.get(name))]
      .filter((given) => (isSwitch ? /^(true|false)$/ : /^[\da-f:.,/]+\/\d+$/i).test(String(given)))
      .map((given) => `--${setting.flags[0]}=${given}`);
  });
  return text.includes(STARTS_OVNKUBE) && !/\.sh\b/.test(text) ? [...words, STARTS_OVNKUBE] : words;
}

export interface OwnRange extends Cidr {
  readonly purpose: (typeof RANGES)[number][0];
  /** Where it is set, or where it can be. */
  readonly origin: string;
}

interface Value {
  readonly text: string;
  readonly origin: string;
}

/** Every value that some ovnkube process runs with. A flag wins over the file, unless it only repeats the default. */
function valuesOf(setting: Setting, conf: ReadonlyMap<string, string>, workloads: readonly string[][]): Value[] {
  const prefix = `--${setting.flags[0]}=`;
  const given = workloads.map((words) =>
    words
      .filter((word) => word.startsWith(prefix) && word !== prefix + setting.fallback)
      .map((word) => ({ text: word.slice(prefix.length), origin: `from the flag --${setting.flags[0]}` })),
  );
  const key = setting.keys.find((each) => conf.get(each));
  const [section, name] = (key ?? setting.keys[0] ?? "").split(".");
  const inFile = {
    text: conf.get(key ?? "") ?? setting.fallback,
    origin: `${key ? "from" : "the default of"} ${name} under [${section}] in ovnkube.conf`,
  };
  // A workload whose flags are in a script that is not read is taken to have those of the other.
  const lacksFlag = workloads.some((words, index) => given[index]?.length === 0 && words.includes(STARTS_OVNKUBE));
  const flags = given.flat();
  return flags.length === 0 || lacksFlag ? [...flags, inFile] : flags;
}

/** The ranges that OVN-Kubernetes keeps for itself. `conf` holds the settings of `ovnkube.conf` by `section.key`. */
export function ownRanges(conf: ReadonlyMap<string, string>, workloads: readonly Workload[]): OwnRange[] {
  const words = workloads.map(({ spec }) => spec?.template?.spec?.containers?.flatMap(rangeFlags) ?? []);
  const isHybrid = valuesOf(hybridEnabled, conf, words).some(({ text }) => /^(true|yes|on|1)$/i.test(text));
  return RANGES.filter(([, setting]) => isHybrid || setting !== hybridRanges).flatMap(([purpose, setting]) =>
    valuesOf(setting, conf, words).flatMap(({ text, origin }) =>
      text.split(",").flatMap((item) => {
        // The hybrid overlay's may end in a host prefix.
        const cidr = parseCidr(item.trim().split("/", 2).join("/"));
        return cidr ? { ...cidr, purpose, origin } : [];
      }),
    ),
  );
}
