import assert from "node:assert/strict";
import { addressFamily, cidrSchema, cidrsOverlap, parseCidr } from "../../objects/cidr";

describe("CIDRs", () => {
  it("have one spelling", () => {
    assert.deepEqual(cidrSchema.parse("FD01:0:0::/48"), {
      text: "fd01::/48",
      family: "IPv6",
      address: "fd01::",
      prefix: 48,
    });
    assert.equal(parseCidr("10.129.3.4/14")?.text, "10.128.0.0/14");
  });

  for (const text of [
    "",
    "10.0.0.0",
    "010.0.0.0/8",
    "10.1/16",
    "10.0.0.0/33",
    " 10.0.0.0/8",
    "fd01::/129",
    "fd01:::/48",
    "fe80::%eth0/64",
    "::ffff:10.0.0.0/104",
  ]) {
    it(`refuse ${JSON.stringify(text)}`, () => {
      assert.match(cidrSchema.safeParse(text).error?.issues[0]?.message ?? "", /is not a CIDR/);
    });
  }

  it("refuse host bits, and name the range", () => {
    assert.match(cidrSchema.safeParse("10.129.0.0/14").error?.issues[0]?.message ?? "", /is 10\.128\.0\.0\/14$/);
  });

  it("overlap only within a family", () => {
    const overlap = (a, b) => cidrsOverlap(cidrSchema.parse(a), cidrSchema.parse(b));
    assert.equal(overlap("10.131.0.0/16", "10.128.0.0/14"), true);
    assert.equal(overlap("10.128.0.0/14", "10.132.0.0/16"), false);
    assert.equal(overlap("fd02::/48", "fd02::/112"), true);
    assert.equal(overlap("0.0.0.0/0", "::/0"), false);
  });

  it("tell an address's family", () => {
    assert.deepEqual(["192.0.2.1", "2001:db8::1", "node-1"].map(addressFamily), ["IPv4", "IPv6", undefined]);
  });
});
