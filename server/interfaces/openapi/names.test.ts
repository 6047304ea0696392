import { expect, test } from "vitest";
import { z } from "zod";
import { operationsOf } from "../../../client/reference/operations.ts";
import { permitted, router } from "../api/procedures.ts";
import { appRouter } from "../routers/app-router.ts";
import { buildDocument } from "./build-document.ts";
import { OPERATION_IDS, SCHEMA_NAMES } from "./chosen-names.ts";
import { SchemaNames } from "./name-schemas.ts";
import { singular } from "./words.ts";

/** They say nothing, or hide a type that generated code needs. */
const TAKEN =
  /^(Array|Blob|Client|Configuration|Data|Date|Error|Event|Exception|File|Headers|Item|List|Map|Object|Record|Request|Response|Result|Set|State|Status|String|Task|Type|Value|Warning)$/;

function faultOf(name: string, others: string[]): string | undefined {
  const words = name.split(/(?=[A-Z])/).map((word) => singular(word.toLowerCase()));
  if (/\d$/.test(name) || others.some((other) => other.toLowerCase() === name.toLowerCase())) return "clashes";
  if (!/^[a-z]+$/i.test(name) || /undefined/i.test(name)) return "is not made of words";
  if (TAKEN.test(name)) return "is too general";
  if (new Set(words).size < words.length) return "repeats a word";
  return words.length > 5 ? "is too long" : undefined;
}

/** Each with the line of chosen-names.ts that would mend it. */
function poorNames(of): string[] {
  const names = new SchemaNames();
  const operations = operationsOf(buildDocument(of, "/", names));
  const named = [
    ...operations.map(({ operationId, method, path }) => ({
      name: operationId,
      entry: `OPERATION_IDS["${method} ${path.replaceAll(/\{(\w+)\}/g, ":$1")}"]`,
    })),
    ...[...names.keys].map(([name, key]) => ({ name, entry: `SCHEMA_NAMES["${key}"]` })),
  ];
  return named.flatMap(({ name, entry }, index) => {
    const earlier = named.slice(0, index).filter((other) => other.entry[0] === entry[0]);
    const others = earlier.map((other) => other.name);
    const fault = /^[a-z]+$/.test(name) ? "lacks a verb or a noun" : faultOf(name, others);
    return fault ? `${name} ${fault}: set ${entry}` : [];
  });
}

const names = new SchemaNames();
const document = buildDocument(appRouter, "/", names);
const operations = operationsOf(document);

test("no schema or operation has a poor or clashing name", () => {
  expect(poorNames(appRouter)).toEqual([]);
});

test("a new procedure is named by its route, and is told what to set where that will not do", () => {
  const procedure = (rest, summary, output) =>
    permitted("peek", rest, summary)
      .output(z.object(output))
      .query(() => ({}));
  const Parcel = z.object({ size: z.object({ grams: z.int() }) });
  const good = {
    get: procedure("GET /v1/parcels/:id", "Show a parcel", Parcel.shape),
    list: procedure("GET /v1/parcels", "List parcels", { parcels: z.array(Parcel) }),
    weigh: procedure("POST /v1/parcels/:id/weigh", "Weigh a parcel", { size: Parcel.shape.size, heavy: z.boolean() }),
  };
  const { paths, components } = buildDocument(router(good), "/");
  expect(paths["/v1/parcels/{id}/weigh"].post).toMatchObject({ operationId: "weighParcel", tags: ["parcels"] });
  expect(Object.keys(components.schemas).filter((name) => name.includes("Parcel"))).toEqual([
    "ParcelSize",
    "Parcel",
    "ParcelList",
    "WeighParcelOutput",
  ]);

  const poor = router({
    ...good,
    again: procedure("GET /v1/parcel", "Show the newest parcel", { id: z.string() }),
    go: procedure("POST /v1/go", "Go", { gone: z.boolean() }),
    errors: procedure("GET /v1/errors/:id", "Show an error", { text: z.string() }),
  });
  expect(poorNames(poor)).toEqual([
    'getParcel clashes: set OPERATION_IDS["GET /v1/parcel"]',
    'go lacks a verb or a noun: set OPERATION_IDS["POST /v1/go"]',
    'Parcel2 clashes: set SCHEMA_NAMES["getParcel.answer"]',
    'Error is too general: set SCHEMA_NAMES["getError.answer"]',
  ]);
});

test("every chosen name is in use", () => {
  const ids = operations.map(({ operationId }) => operationId);
  const keys = [...names.keys.values()];
  expect(Object.values(OPERATION_IDS).filter((id) => !ids.includes(id))).toEqual([]);
  expect(Object.keys(SCHEMA_NAMES).filter((key) => !keys.includes(key))).toEqual([]);
});

// Users' code has these names in it. `vitest -u` takes new ones in; a line that goes needs a word in the changelog.
test("names stay as they were published", async () => {
  const routes = operations.map(({ operationId, method, path }) => `${operationId} ${method} ${path}`);
  const lines = [...routes.sort(), ...Object.keys(document.components.schemas).sort()];
  await expect(`${lines.join("\n")}\n`).toMatchFileSnapshot("published-names.txt");
});
