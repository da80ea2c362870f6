import { load } from "js-yaml";
import { kinds } from "../../cluster/kinds";
import { listAll } from "../../cluster/object-source";

const decode = (text) => Buffer.from(text, "base64").toString();

export const hashesName = "worker-pools-operatingsystemconfig-hashes";

/** Reads one shoot's namespace with none of the product's own knowledge of it. */
export function seedView({ client }, name = "shop", namespace = `shoot--dev--${name}`) {
  const ref = (object) => ({ namespace, name: object });
  const configs = () => listAll(client, kinds.operatingSystemConfig, { namespace });
  const resource = () => client.get(kinds.managedResource, ref("shoot-gardener-node-agent"));
  return {
    namespace,
    ref,
    configs,
    resource,
    names: async () => (await configs()).map(({ metadata }) => metadata.name).sort(),
    config: (object) => client.get(kinds.operatingSystemConfig, ref(object)),
    secret: (object) => client.get(kinds.secret, ref(object)),
    hashes: async () => decode((await client.get(kinds.secret, ref(hashesName))).data.pools),
    /** The objects that the resource manager would apply to the shoot. */
    async delivered() {
      const secrets = await Promise.all(
        (await resource()).spec.secretRefs.map((each) => client.get(kinds.secret, ref(each.name))),
      );
      return secrets.flatMap(({ data }) => Object.values(data).map((text) => load(decode(text))));
    },
    async removeConfig(object) {
      const metadata = { annotations: { "confirmation.gardener.cloud/deletion": "true" }, finalizers: null };
      await client.mergePatch(kinds.operatingSystemConfig, ref(object), { metadata });
      await client.delete(kinds.operatingSystemConfig, ref(object));
    },
  };
}

export function fileText(config, path) {
  const { encoding, data } = config.spec.files.find((file) => file.path === path).content.inline;
  return encoding === "b64" ? decode(data) : data;
}

/** A preview's changes as `op Type name`, sorted, without the components and the provider. */
export function changesOf({ changes }) {
  return changes
    .filter(({ type }) => /^shootwright:/.test(type) && !/:(ShootNodeConfig|WorkerPoolConfig)$/.test(type))
    .map(({ op, type, name }) => `${op} ${type.split(":").pop()} ${name.split("/").pop()}`)
    .sort();
}
