import { GardenerLandscape } from "shootwright";

export = async () => {
  const landscape = await GardenerLandscape.create("prod");
  const web = landscape.pools["garden-dev/shop"].web;
  // The key is a plain value, known in a preview. The secret's name is an Output, since an extension chooses it.
  return { key: web.key, userDataSecret: web.userDataSecret };
};
