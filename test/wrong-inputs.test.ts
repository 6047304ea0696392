import * as fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { z } from "zod";
import { describeProcedures } from "../server/interfaces/api/describe-procedures.ts";
import type { Problem } from "../server/interfaces/api/problem.ts";
import { PutRequest } from "../server/interfaces/http/put-route.ts";
import { appRouter } from "../server/interfaces/routers/app-router.ts";
import { invalidInput } from "../server/platform/errors.ts";
import { signedIn, type Visitor } from "./visitor.ts";
import { createWorld, type World } from "./world.ts";
import { type Field, fieldsOf } from "./wrong-inputs.ts";

const SEED = Number(process.env.SIGNALBOX_TEST_SEED ?? 1);
const LIBRARY_WORDS =
  /\bInvalid |Too (big|small)|Unrecognized|\bexpected |received (null|string|number)|undefined|discriminator|must match pattern|[<>]=|\bNaN\b/;
/** A longer value in a URL is refused as a header that is too large. */
const LONGEST_IN_URL = 2000;

type Input = Record<string, unknown>;

const procedures = describeProcedures(appRouter).flatMap(({ input, ...rest }) => (input ? { input, ...rest } : []));
let world: World;
let owner: Visitor;

beforeAll(async () => {
  world = await createWorld();
  owner = await signedIn(world, "owner", { operator: true });
});
afterAll(() => world[Symbol.asyncDispose]());

/** What is wrong with the refusal, if anything. */
function flaws(where: string, { path }: Field, problem: Partial<Problem> | undefined): string[] {
  const name = path.join(".");
  const { code, field, detail = "" } = problem ?? {};
  const named = `${field}.`.startsWith(`${name}.`) && detail.startsWith(`${field}: `);
  return code === "invalid_request" && named && !LIBRARY_WORDS.test(detail)
    ? []
    : [`${where} ${name}: ${code}, field ${field}, ${detail.slice(0, 200)}`];
}

/** One wrong value, by chance, for each field that has one which the schema refuses and the transport can carry. */
async function someWrongInputs(
  schema: z.ZodType,
  carries: (value: unknown, field: Field) => boolean,
): Promise<[Field, Input][]> {
  const choices = fieldsOf(schema).flatMap((field) => {
    const inputs = field.wrong.filter((value) => carries(value, field)).map(field.inputWith);
    const refused = inputs.filter((input) => !schema.safeParse(JSON.parse(JSON.stringify(input))).success);
    return refused.length > 0
      ? fc.constantFrom(...refused).map((input): [Field, Input] => [field, input as Input])
      : [];
  });
  return (await fc.sample(fc.tuple(...choices), { seed: SEED, numRuns: 1 })).flat();
}

const isShort = (value: unknown): boolean => JSON.stringify(value ?? null).length < LONGEST_IN_URL;
/** A URL has only text, in which the number 7 is a sound name. */
const fitsUrl = (value: unknown): boolean => typeof value === "string" && value !== "" && isShort(value);

test("every wrong value in every field is refused by the field's name, in our own words", () => {
  const found = [...procedures, { path: "put", input: PutRequest }].flatMap(({ path, input }) =>
    fieldsOf(input).flatMap((field) =>
      field.wrong.flatMap((value) => {
        const { error } = input.safeParse(field.inputWith(value));
        const refusal = error && invalidInput(error);
        return refusal ? [flaws(path, field, { ...refusal.details, code: refusal.code, detail: refusal.message })] : [];
      }),
    ),
  );

  expect(found.length).toBeGreaterThan(5000);
  expect([...new Set(found.flat())]).toEqual([]);
});

test("those refusals reach the caller over tRPC, as the dashboard's forms get them", async () => {
  const found: string[][] = [];
  for (const { path, type, input: schema } of procedures) {
    const calls = (await someWrongInputs(schema, isShort)).map(async ([field, input]) => {
      const body = JSON.stringify(input);
      const headers = { ...owner.headers, "content-type": "application/json" };
      const response = await (type === "query"
        ? owner.get(`/trpc/${path}?input=${encodeURIComponent(body)}`)
        : fetch(`${world.url}/trpc/${path}`, { method: "POST", headers, body }));
      return flaws(path, field, (await response.json()).error?.data.problem);
    });
    found.push(...(await Promise.all(calls)));
  }

  expect(found.length).toBeGreaterThan(600);
  expect(found.flat()).toEqual([]);
});

test("those refusals reach the caller over REST, from the path, the query and the body", async () => {
  const routes = [
    ...procedures.flatMap(({ meta: { rest }, input }) => (rest ? { rest, input, inQuery: /^GET/.test(rest) } : [])),
    { rest: "POST /v1/queues/:name/messages", input: PutRequest.omit({ headers: true }), inQuery: true },
  ];
  const found: string[][] = [];
  for (const { rest, input: schema, inQuery } of routes) {
    const [method = "", pattern = ""] = rest.split(" ");
    const carries = (value: unknown, { path }: Field) =>
      inQuery || pattern.includes(`:${path[0]}`) ? fitsUrl(value) : true;
    const calls = (await someWrongInputs(schema, carries)).map(async ([field, input]) => {
      const url = pattern.replace(/:(\w+)/g, (_, key) => encodeURIComponent(`${input[key]}`));
      const query = inQuery ? `?${new URLSearchParams(input as Record<string, string>)}` : "";
      const response = await fetch(world.url + url + query, {
        method,
        headers: rest.endsWith("/messages")
          ? { authorization: `Bearer ${world.token}` }
          : { ...owner.headers, "content-type": "application/json" },
        body: inQuery ? undefined : JSON.stringify(input),
      });
      return flaws(rest, field, await response.json());
    });
    found.push(...(await Promise.all(calls)));
  }

  expect(found.length).toBeGreaterThan(500);
  expect(found.flat()).toEqual([]);
});

test("an unknown query field is named, with the one that was meant", async () => {
  expect((await world.rest("GET", "/v1/queues?limt=5")).body).toMatchObject({
    field: "limt",
    detail: 'limt: is not a known field. Did you mean "limit"?',
  });
});
