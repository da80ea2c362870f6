// The lists of a forecast with nothing but Node.js: each page is fetched, unpacked, parsed and thrown away.
const { once } = require("node:events");
const { readFileSync } = require("node:fs");
const https = require("node:https");
const { gunzipSync } = require("node:zlib");
const { load } = require("js-yaml");

const { clusters, users } = load(readFileSync(process.argv[2], "utf8"));
const [{ cluster }, { user }] = [clusters[0], users[0]];
const pem = (data) => data && Buffer.from(data, "base64");
const options = {
  ca: pem(cluster["certificate-authority-data"]),
  cert: pem(user["client-certificate-data"]),
  key: pem(user["client-key-data"]),
  headers: { "accept-encoding": "gzip", ...(user.token && { authorization: `Bearer ${user.token}` }) },
};

async function list(path) {
  let token = "";
  do {
    const url = `${cluster.server}${path}limit=250&continue=${encodeURIComponent(token)}`;
    const [response] = await once(https.get(url, options), "response");
    if (response.statusCode !== 200) throw new Error(`${path} failed with status ${response.statusCode}`);
    const bytes = Buffer.concat(await response.toArray());
    token = JSON.parse(response.headers["content-encoding"] ? gunzipSync(bytes) : bytes).metadata.continue;
  } while (token);
}

void Promise.all(
  [
    "/apis/extensions.gardener.cloud/v1alpha1/clusters?",
    "/apis/extensions.gardener.cloud/v1alpha1/workers?",
    "/apis/machine.sapcloud.io/v1alpha1/machines?",
    "/api/v1/secrets?fieldSelector=metadata.name%3Dworker-pools-operatingsystemconfig-hashes&",
  ].map(list),
);
