import { expect, test } from "vitest";
import { parseNetworks, refusedRange } from "./address-guard.ts";

test.each([
  ["127.0.0.1", "loopback"],
  ["127.255.0.9", "loopback"],
  ["::1", "loopback"],
  ["10.1.2.3", "private"],
  ["172.31.255.255", "private"],
  ["192.168.0.1", "private"],
  ["100.64.0.1", "private"],
  ["fd00::1", "private"],
  ["169.254.0.1", "link-local"],
  ["fe80::1%eth0", "link-local"],
  ["::ffff:127.0.0.1", "loopback"],
  ["::ffff:a00:1", "private"],
  ["64:ff9b::a9fe:1", "link-local"],
  ["2130706433", "loopback"],
  ["0x7f.1", "loopback"],
  ["0177.0.0.1", "loopback"],
  ["0.0.0.0", "reserved"],
  ["::", "reserved"],
  ["::7f00:1", "reserved"],
  ["2002:7f00:1::", "reserved"],
  ["224.0.0.1", "reserved"],
  ["255.255.255.255", "reserved"],
  ["198.18.0.1", "reserved"],
  ["fec0::1", "reserved"],
])("%s is refused as %s", (address, range) => {
  expect(refusedRange(address, [])).toBe(range);
});

test.each(["11.0.0.1", "172.32.0.1", "2a00::1", "::ffff:11.0.0.1", "64:ff9b::b00:1"])("%s is public", (address) => {
  expect(refusedRange(address, [])).toBeNull();
});

test("the operator's list allows its ranges and addresses, in any spelling, and nothing else", () => {
  const allowed = parseNetworks(["10.1.0.0/16", "192.168.0.7", "fd00::/8"]);
  const refused = ["10.1.9.9", "::ffff:10.1.9.9", "192.168.0.7", "fd12::1", "10.2.0.1", "192.168.0.8", "::1"].filter(
    (address) => refusedRange(address, allowed),
  );
  expect(refused).toEqual(["10.2.0.1", "192.168.0.8", "::1"]);
});

test("a mistake in the list is named", () => {
  expect(() => parseNetworks(["10.0.0.0/33"])).toThrow('SIGNALBOX_ALLOW_NETWORKS holds "10.0.0.0/33"');
});
