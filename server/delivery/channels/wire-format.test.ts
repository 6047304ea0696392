import { expect, test } from "vitest";
import { handMade } from "../../../test/links.ts";
import { Vault } from "../../platform/secrets.ts";
import type { Parcel } from "./parcel.ts";
import { readClaim } from "./tickets.ts";
import { decodeBatch, encodeBatch } from "./wire-format.ts";

const RECEIVER = { name: "link", manager: "main" };

function decodeOne(properties: object, body = ""): Parcel {
  return decodeBatch(handMade("link", 1, { to: "orders@main", ...properties }, body), RECEIVER, 0).parcels[0] as Parcel;
}

test("a head with millions of JSON values is refused before it is parsed", () => {
  expect(() => decodeOne({ unknown: Array(1_000_000).fill({}) })).toThrow("its head has more than 1500000 JSON values");
});

test("a sender's fullest request, with as many small headers as fit, is taken", () => {
  const headers = Object.fromEntries(Array.from({ length: 90 }, (_, index) => [index.toString(36), ""]));
  const parcel = decodeOne({ headers, label: '[[{,"' });
  const parcels = Array.from({ length: 9999 }, (_, index) => ({ ...parcel, number: index + 1 }));

  const taken = decodeBatch(encodeBatch("link", { stream: "s", fromManager: "HQ", parcels }), RECEIVER, 0).parcels;

  expect(taken.length).toBeGreaterThan(8000);
  expect(taken.filter(({ fault }) => fault)).toEqual([]);
});

test("a body that is far too large for a report is not parsed as one", () => {
  const hop = { event: "received", source: "HQ", targetQueue: "orders@HQ", manager: "HQ", nextHop: null, hops: 1 };
  const report = { ...hop, messageId: `msg_${"0".repeat(32)}`, time: "2027-01-01T00:00:00.000Z" };
  const claimOf = (body: object) =>
    readClaim(new Vault(["secret"]), 1, decodeOne({ class: "report" }, JSON.stringify(body)).message);

  expect(claimOf(report)).toMatchObject({ report });
  expect(claimOf({ ...report, unknown: Array(100_000).fill({}) })).toBeUndefined();
});
