import * as fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { actions } from "../server/interfaces/sqs/actions.ts";
import { arbitraryInputs, oddVariants } from "./arbitrary-inputs.ts";
import { type Furniture, furnishTenant } from "./furnish-tenant.ts";
import type { Input } from "./route-walker.ts";
import { createSqsWorld, PROTOCOLS, type SqsWorld, sendRequest } from "./sqs.ts";
import { asForm, sqsInputs } from "./sqs-walker.ts";

const CASES = Number(process.env.SIGNALBOX_TEST_CASES ?? 12);
const SEED = Number(process.env.SIGNALBOX_TEST_SEED ?? 1);

let world: SqsWorld;
let furnishing: Promise<Furniture> | undefined;
/** Not in `beforeAll`, where it could not poll. */
const furnished = (): Promise<Furniture> => (furnishing ??= furnishTenant(world, world));

beforeAll(async () => {
  world = await createSqsWorld({ env: { SIGNALBOX_ALLOW_NETWORKS: "", SIGNALBOX_ALLOW_CUSTOMER_NETWORKS: "" } });
});
afterAll(() => world[Symbol.asyncDispose]());

/** In both protocols. Gives whether it succeeded. */
async function ask(action: string, given: Input): Promise<boolean> {
  // The clock stands still, so a wait would never end.
  const waits = typeof given.WaitTimeSeconds === "number" && given.WaitTimeSeconds > 0;
  const input = waits ? { ...given, WaitTimeSeconds: 0 } : given;
  const answers = [await world.user.raw("json", action, input), await world.user.raw("query", action, asForm(input))];
  for (const { status, code, text } of answers) {
    const told = `${action} ${JSON.stringify(input).slice(0, 600)}: ${text.slice(0, 300)}`;
    expect
      .soft(status < 500 && (status === 200 || code !== undefined) && !text.includes("InternalFailure"), told)
      .toBe(true);
  }
  return answers.some(({ status }) => status === 200);
}

/** The input with each key of each of its maps made odd. */
function oddKeys(input: Input): Input[] {
  return ["Attributes", "Tags", "tags", "MessageAttributes"].flatMap((member) =>
    member in input
      ? ["a\0b", "\ud800", "constructor"].map((key) => ({
          ...input,
          [member]: { [key]: Object.values(input[member] as Input)[0] ?? "a" },
        }))
      : [],
  );
}

test.each(["standard", "ordered.fifo"])("no input to an action on the queue %s gives a 5xx", async (name) => {
  const furniture = await furnished();
  const QueueUrl = await world.user.createQueue(name, name.endsWith(".fifo") ? { FifoQueue: "true" } : {});
  const soundInput = async (action: string): Promise<Input> => {
    await world.put(name, "leased");
    const ReceiptHandle = (await world.sqs.receiveMessage({ QueueUrl, WaitTimeSeconds: 0 })).Messages?.[0]
      ?.ReceiptHandle;
    return new Map(sqsInputs({ QueueUrl, ReceiptHandle })).get(action) ?? {};
  };
  const refused: string[] = [];

  for (const [action] of sqsInputs({ QueueUrl })) {
    const sound = await soundInput(action);
    // The first two are a NUL and half of a surrogate pair.
    for (const input of [...oddVariants(sound, new Set(), Math.ceil(CASES / 6)), ...oddKeys(sound)])
      await ask(action, input);
    // With a new lease, since an odd input may have ended the last.
    if (!(await ask(action, await soundInput(action)))) refused.push(action);
    const schema = z.toJSONSchema(actions.get(action)?.input as z.ZodType, { io: "input" });
    const mixed = fc.tuple(arbitraryInputs(schema, furniture), fc.subarray(Object.keys(sound)));
    for (const [made, kept] of await fc.sample(mixed, { seed: SEED, numRuns: Math.ceil(CASES / 2) }))
      await ask(action, { ...made, ...Object.fromEntries(kept.map((member) => [member, sound[member]])) });
  }

  // So the odd inputs were one step away from ones that work.
  expect(refused.filter((action) => !/Permission|MoveTask/.test(action))).toEqual([]);
});

test("no action on an alias, a remote queue, a topic or a queue with triggers gives a 5xx", async () => {
  const furniture = await furnished();
  const own = await world.user.createQueue("own");
  for (const name of ["alias", "remote", "events", "a", "far"]) {
    const inputs = sqsInputs({ QueueUrl: own.replace(/own$/, name), ReceiptHandle: furniture.receipts.at(-1) });
    for (const [action, input] of inputs) await ask(action, input);
  }
});

test("no bytes in a body, a query or a signature give a 5xx", async () => {
  const pieces = [
    "&",
    "=",
    ".",
    "%",
    "%ff",
    "%00",
    "+",
    "1",
    "{",
    "}",
    "[",
    '"',
    ":",
    "/",
    ",",
    " ",
    "QueueUrl",
    "Entries",
    "__proto__",
    "X-Amz-Date",
    "Credential=",
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(""));
  const cases = fc.tuple(fc.constantFrom(...PROTOCOLS), fc.constantFrom(...actions.keys()), text, fc.nat(200));

  const property = fc.asyncProperty(cases, async ([protocol, action, noise, at]) => {
    const signed = await world.user.sign(world.user.request(protocol, action, noise));
    const { authorization = "" } = signed.headers;
    const spliced = authorization.slice(0, at) + noise + authorization.slice(at);
    for (const request of [
      signed,
      { ...signed, url: `${signed.url}?${noise}` },
      { ...signed, headers: { ...signed.headers, authorization: spliced } },
      { ...signed, headers: { ...signed.headers, "x-amz-date": noise } },
    ]) {
      const { status, code } = await sendRequest(request);
      expect(status === 200 || (status < 500 && code !== undefined), `${status} ${code}`).toBe(true);
    }
  });

  await fc.assert(property, { seed: SEED, numRuns: 4 * CASES });
});
