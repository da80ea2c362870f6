import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { checkout } from "../../sandbox/folders";

function withoutCodeBlocks(markdown: string) {
  return markdown.replace(/^ *(`{3,}|~{3,})[\s\S]*?^ *\1/gm, "");
}

/** The targets of inline links, images and link definitions, less those with a scheme. */
function relativeLinks(markdown: string) {
  const prose = withoutCodeBlocks(markdown).replace(/(`+).*?\1/g, "");
  return [...prose.matchAll(/(?:\]\(|^\[[^\]]+\]: +)([^\s)]+)/gm)]
    .map(([, target]) => target)
    .filter((target) => !/^[a-z][a-z\d+.-]*:/i.test(target));
}

/** As GitHub names headings. A repeated one gets a number. */
function anchorsOf(markdown: string) {
  const slugs = [...withoutCodeBlocks(markdown).matchAll(/^#{1,6} +(.*\S)/gm)].map(([, heading]) =>
    heading
      .replace(/\]\([^)]*\)/g, "")
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-")
      .toLowerCase(),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
}

function resolves(link: string, page: string) {
  const [file, anchor] = decodeURI(link).split("#");
  const target = file ? path.resolve(path.dirname(page), file) : page;
  if (!existsSync(target) || path.relative(checkout, target).startsWith("..")) return false;
  return !anchor || !target.endsWith(".md") || anchorsOf(readFileSync(target, "utf8")).includes(anchor);
}

describe("the manual's links", () => {
  for (const page of globSync(["README.md", "{docs,pipelines}/**/*.md"], { cwd: checkout }).sort()) {
    it(`lead somewhere from ${page}`, () => {
      const file = path.join(checkout, page);
      const broken = relativeLinks(readFileSync(file, "utf8")).filter((link) => !resolves(link, file));
      assert.deepEqual(broken, []);
    });
  }

  it("are found in prose, and not in code", () => {
    const page = "[a](a.md#b) [`c`](#c) `[d](d.md)` [e](https://example.com)\n```\n[f](f.md)\n```\n[g]: g.md\n";
    assert.deepEqual(relativeLinks(page), ["a.md#b", "#c", "g.md"]);
  });

  it("may name a heading, and not a comment in code", () => {
    const page = "# What `up` does\n```sh\n# a comment\n```\n## Flux, or [Argo](a.md)\n## Limits\n### Limits\n";
    assert.deepEqual(anchorsOf(page), ["what-up-does", "flux-or-argo", "limits", "limits-1"]);
  });

  it("count as broken if the file or the heading is missing", () => {
    const links = ["#shootwright", "LICENSE", "#no-such-heading", "docs/no-such-page.md"];
    const found = links.map((link) => resolves(link, path.join(checkout, "README.md")));
    assert.deepEqual(found, [true, true, false, false]);
  });
});
