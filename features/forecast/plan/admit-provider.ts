import { sortedJson } from "../../../gardener/json-text";
import type { DataVolume } from "../../../gardener/providers/provider";
import type { Pool } from "../../../objects/pool";
import { poolsOf, type Shoot } from "../../../objects/shoot";
import { FILLED_IN } from "./pool-view";

/** The pools after their provider's webhook. Of the known ones, only Alibaba Cloud's fills in anything that is hashed. */
export function withProviderDefaults(type: string, pools: Pool[], stored: Shoot | undefined): Pool[] {
  if (type !== "alicloud") return pools;
  return pools.map((pool) => withEncryption(pool, stored && poolsOf(stored).find(({ name }) => name === pool.name)));
}

/**
 * The webhook keeps the stored `encrypted` where a manifest has none, and encrypts new data volumes. For a
 * new pool's root volume it asks the cloud who owns the image, but a new pool has no nodes to lose.
 */
function withEncryption(pool: Pool, stored: Pool | undefined): Pool {
  // Where the webhook runs, every data volume gets a value. A stored one without it shows that it does not.
  const byDefault = stored?.dataVolumes?.some(({ encrypted }) => encrypted === undefined) ? undefined : true;
  const dataVolumes = pool.dataVolumes?.map((volume) => {
    const old = stored?.dataVolumes?.find(({ name }) => name === volume.name);
    return filled(volume, old ? old.encrypted : byDefault);
  });
  return {
    ...pool,
    ...(pool.volume && { volume: filled(pool.volume, stored?.volume?.encrypted) }),
    ...(dataVolumes && { dataVolumes }),
  };
}

/** A dry run's result with the model's marks on what a webhook has filled in, so that both give the same approval ids. */
export function withFilledIn(shoot: Shoot, model: Shoot | undefined): Shoot {
  if (!model || shoot.spec.provider.type !== "alicloud") return shoot;
  const workers = poolsOf(shoot).map((pool) => {
    const { volume, dataVolumes } = poolsOf(model).find(({ name }) => name === pool.name) ?? pool;
    const agree = sortedJson([volume, dataVolumes]) === sortedJson([pool.volume, pool.dataVolumes]);
    return agree ? { ...pool, volume, dataVolumes } : pool;
  });
  return { ...shoot, spec: { ...shoot.spec, provider: { ...shoot.spec.provider, workers } } };
}

function filled<T extends Pick<DataVolume, "encrypted">>(volume: T, encrypted: boolean | undefined): T {
  return volume.encrypted !== undefined || encrypted === undefined
    ? volume
    : { ...volume, encrypted, [FILLED_IN]: true };
}
