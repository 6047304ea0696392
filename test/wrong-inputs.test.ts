import * as fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { z } from "zod";
import { SourceSettings } from "../server/catalog/settings/source.ts";
import { decodeBatch, TRANSFER_PATH } from "../server/delivery/channels/wire-format.ts";
import { AUTH_REQUESTS } from "../server/interfaces/accounts/auth-requests.ts";
import type { AuthPath } from "../server/interfaces/accounts/auth-routes.ts";
import { SignOnRequest } from "../server/interfaces/accounts/sign-on-routes.ts";
import { describeProcedures } from "../server/interfaces/api/describe-procedures.ts";
import type { Problem } from "../server/interfaces/api/problem.ts";
import { PutRequest } from "../server/interfaces/http/put-route.ts";
import { appRouter } from "../server/interfaces/routers/app-router.ts";
import { invalidInput } from "../server/platform/errors.ts";
import { newCustomer } from "./portal.ts";
import { RawRequest } from "./raw-request.ts";
import { signedIn, type Visitor } from "./visitor.ts";
import { createWorld, type World } from "./world.ts";
import { type Field, fieldsOf, WRONG } from "./wrong-inputs.ts";

const SEED = Number(process.env.SIGNALBOX_TEST_SEED ?? 1);
const LIBRARY_WORDS =
  /\bInvalid |Too (big|small)|Unrecognized|\bexpected |received (null|string|number)|undefined|discriminator|must match pattern|[<>]=|\bNaN\b/;
/** A longer value in a URL is refused as a header that is too large. */
const LONGEST_IN_URL = 2000;

type Input = Record<string, unknown>;

const procedures = describeProcedures(appRouter).flatMap(({ input, ...rest }) => (input ? { input, ...rest } : []));
let world: World;
let owner: Visitor;
let customer: Record<string, string>;

beforeAll(async () => {
  world = await createWorld();
  owner = await signedIn(world, "owner", { operator: true });
  await world.api.topics.put.mutate({ name: "events" });
  customer = { authorization: `Bearer ${(await newCustomer(world, "visitor")).token}` };
});
afterAll(() => world[Symbol.asyncDispose]());

function credentialsFor(route = ""): Record<string, string> {
  return /\/v1\/portal(\/|$)/.test(route) ? customer : owner.headers;
}

/** What is wrong with the refusal, if anything. */
function flaws(where: string, { path }: Pick<Field, "path">, problem: Partial<Problem> | undefined): string[] {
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
  for (const { path, type, meta, input: schema } of procedures) {
    const calls = (await someWrongInputs(schema, isShort)).map(async ([field, input]) => {
      const body = JSON.stringify(input);
      const headers = { ...credentialsFor(meta.rest), "content-type": "application/json" };
      const response = await (type === "query"
        ? fetch(`${world.url}/trpc/${path}?input=${encodeURIComponent(body)}`, { headers })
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
          : { ...credentialsFor(rest), "content-type": "application/json" },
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

test("the routes for signing in refuse every wrong value by its field's name", async () => {
  const found: string[][] = [];
  for (const [path, schema] of Object.entries({ ...AUTH_REQUESTS, "sso/begin": SignOnRequest })) {
    for (const field of fieldsOf(schema)) {
      for (const value of field.wrong.filter(isShort)) {
        // A refusal counts as an attempt, and too many would be refused for that.
        await world.services.prisma.attemptCount.deleteMany();
        const response = await owner.auth(path as AuthPath, field.inputWith(value) as object);
        found.push(flaws(path, field, await response.json()));
      }
    }
  }

  expect(found.length).toBeGreaterThan(80);
  expect(found.flat()).toEqual([]);
});

const SOUND_PROPERTIES = {
  ...{ id: "0".repeat(32), to: "orders@main", source: "far", sentAt: 1, contentType: "text/plain", priority: 3 },
  ...{ label: "a", group: "a", correlationId: "a", appSpecific: 1, replyTo: "a", class: "reply", headers: { a: "a" } },
  ...{ hops: 1, budget: 1, ttlMs: 1, trace: true, probe: false, reportTo: "a", tickets: [], path: ["a"] },
};

function transferOf(changes: Input): Buffer {
  const head = JSON.stringify({ channel: "in", manager: "far", stream: "a", messages: [], ...changes });
  const bytes = Buffer.from(`size${head}`);
  bytes.writeUInt32BE(bytes.length - 4);
  return bytes;
}

test("a channel's receiver names the wrong field of a batch, and of a message that it cannot accept", async () => {
  const receiver = await world.api.channels.put.mutate({ name: "in", type: "receiver" });
  const { credential } = await world.api.channels.issueCredential.mutate({ name: "in", queues: ["orders"] });
  const heads = WRONG.filter(isShort).flatMap((value): [string, Input][] => [
    ...["channel", "manager", "stream", "messages"].map((key): [string, Input] => [key, { [key]: value }]),
    ["messages.0", { messages: [value] }],
    ["messages.0.0", { messages: [[value, 0, SOUND_PROPERTIES]] }],
  ]);
  const found: string[][] = [];
  for (const [name, changes] of heads) {
    const { status, body } = await world.rest("POST", TRANSFER_PATH, transferOf(changes), {
      authorization: `Bearer ${credential}`,
    });
    // Some of the values are sound here, and a conflict is about the channel and not the input.
    if (status === 200 || status === 409) continue;
    found.push(flaws("transfer", { path: [name] }, body));
  }
  for (const name of Object.keys(SOUND_PROPERTIES)) {
    for (const value of WRONG) {
      const batch = transferOf({ messages: [[1, 0, { ...SOUND_PROPERTIES, [name]: value }]] });
      const fault = decodeBatch(batch, receiver, 0).parcels[0]?.fault;
      if (fault) found.push(fault.includes(`: ${name}`) && !LIBRARY_WORDS.test(fault) ? [] : [fault]);
    }
  }

  expect(found.length).toBeGreaterThan(300);
  expect(found.flat()).toEqual([]);
});

const SIGNATURE_HEADERS = [
  ...["stripe-signature", "x-hub-signature-256", "x-slack-signature", "x-slack-request-timestamp", "x-signature"],
  ...["x-shopify-hmac-sha256", "webhook-id", "webhook-timestamp", "webhook-signature"],
];

test("whatever a source is sent, it refuses in our own words, and keeps the refusal", async () => {
  await world.queue("events");
  const secret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
  const urls: string[] = [];
  for (const provider of SourceSettings.shape.provider.options)
    urls.push((await world.api.sources.put.mutate({ name: provider, queue: "events", provider, secret })).url);
  const odd = fc.constantFrom(
    "",
    "t=,v1=",
    "t=1,v1=zz",
    "t=1e999",
    "v1,",
    "sha256=",
    "=,;",
    "-1",
    "\xff\xfe",
    "x".repeat(3000),
  );
  const types = [
    "application/json",
    "application/x-www-form-urlencoded",
    "multipart/form-data",
    "a/b; charset=no",
    "nonsense",
  ];
  const request = fc.record({
    url: fc.constantFrom(...urls),
    signatures: fc.dictionary(fc.constantFrom(...SIGNATURE_HEADERS), odd, { minKeys: 3 }),
    type: fc.constantFrom(...types),
    coding: fc.constantFrom("identity", "identity", "identity", "gzip", "nonsense"),
    body: fc.oneof(
      fc.constantFrom(...WRONG).map((value) => JSON.stringify({ id: value, type: value })),
      fc.constantFrom("", "{", "payload=%", '{"id":"\\ud800"}', "[".repeat(5000)),
      fc.uint8Array(),
    ),
  });
  const requests = await fc.sample(request, { seed: SEED, numRuns: 150 });
  const found: string[] = [];
  for (const { url, signatures, type, coding, body } of requests) {
    const headers = { ...signatures, "content-type": type, "content-encoding": coding };
    const response = await fetch(url, { method: "POST", headers, body: body as BodyInit });
    const { detail } = await response.json();
    const named = /signature|header|Content-Encoding/i.test(detail) && !LIBRARY_WORDS.test(detail);
    if (!named || response.status >= 500) found.push(`${response.status} ${detail}`);
  }

  expect(found).toEqual([]);
  const { refusals } = await world.api.refusals.list.query({ queue: "events", limit: 200 });
  expect(refusals).toHaveLength(requests.length);
});

test("every door says in our own words that a URL or a Content-Type cannot be read", async () => {
  const { url } = await world.api.sources.put.mutate({ name: "door", queue: "SYSTEM.JOURNAL", provider: "github" });
  const detailOf = async (path: string, ...headers: string[]): Promise<string> =>
    (
      await RawRequest.begin(world, `POST ${path}`, "content-length: 1", ...headers)
        .send("1")
        .answer()
    ).body.detail;

  for (const path of [new URL(url).pathname, "/api/auth/sign-out", "/v1/queues/a/messages", "/trpc/queues.send"]) {
    expect(await detailOf(`${path}%zz`)).toBe(
      "The URL has a % that begins no valid UTF-8 escape. Write % itself as %25.",
    );
    expect(await detailOf(path, "content-type: nonsense")).toBe("The Content-Type header is not a valid media type.");
  }
});
