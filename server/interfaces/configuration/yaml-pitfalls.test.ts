import { afterAll, beforeAll, expect, test } from "vitest";
import { signalbox } from "../../../test/command-line.ts";
import { createWorld, type World } from "../../../test/world.ts";

let world: World;
beforeAll(async () => {
  world = await createWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

/** What it is given goes on line 5. */
const rule = (rest: string, action = "{ type: forward, queues: [q] }") =>
  `version: 1\nrules:\n  - name: r\n    action: ${action}\n    ${rest}\n`;
const apply = async (file: string | Buffer) => (await world.rest("POST", "/v1/configuration/apply", file)).body;

test.each([
  "- ! has(json.email)",
  "- !has(json.email)",
  "- !(priority > 4) && size > 0",
  "- !! has(json.email)",
  "- && priority > 4",
  '- label == "order #5"',
  '- "a" in json.tags',
  "- json.vip ? size > 1 : size > 2",
  '- label == "to: me"',
  "- true",
  `- "text.matches(r'\\bINV')"`,
  `- "text.matches(r'INV\\d')"`,
  "- priority > 4 // urgent\n        && size > 0",
  "- >\n        priority > 4 // urgent\n        && size > 0",
  "- json.a > 1\n        - json.b",
  "[json.items.exists(i, i > 1)]",
  "[! has(json.email)]",
  "[priority in [1, 2]]",
])("a condition that YAML would change is refused, with its line and the remedy: %s", async (condition) => {
  const { detail } = await apply(rule(`conditions:\n      ${condition}`));
  expect(detail).toMatch(/^Line 6: .*(in (single )?quotes|after \||line up)/);
});

test.each([
  ["'! has(json.email)'", "! has(json.email)"],
  ['"!has(json.email)"', "!has(json.email)"],
  ["!!str size > 1", "size > 1"],
  ["&big size > 1 # it's (large", "size > 1"],
  ["size > 1 &&\n        !has(json.a)", "size > 1 && !has(json.a)"],
  ['label == "http://a" ||\n        size > 1', 'label == "http://a" || size > 1'],
  ["|-\n        size > 1 // large\n        && priority > 4", "size > 1 // large\n&& priority > 4"],
  ["text.matches(r'\\bINV\\d')", "text.matches(r'\\bINV\\d')"],
  [`"text.matches(r'\\\\bINV')"`, "text.matches(r'\\bINV')"],
])("%s is kept as it is meant, and its export applies again", async (written, condition) => {
  expect(await apply(rule(`conditions:\n      - ${written}`))).toMatchObject({ applied: true });
  expect((await world.api.rules.get.query({ name: "r" })).conditions).toEqual([condition]);
  expect((await apply((await world.api.configuration.export.query({})).file)).changes).toEqual([]);
});

test("a template or a program that YAML would change is refused", async () => {
  const action = (lines: string) => apply(rule("", `\n      ${lines.replaceAll("\n", "\n      ")}`));
  expect((await action("type: forward\nqueues: [q]\nlabel: Order #${id}")).detail).toMatch(
    /^Line 7: .*in single quotes/,
  );
  expect((await action('type: command\ninitiationQueue: q\nprogram: "C:\\temp\\run.exe"')).detail).toMatch(
    /^Line 7: .*in single quotes/,
  );
});

test("the command line reads one object's file by the same rules", async () => {
  const file = "action: { type: forward, queues: [q] }\nconditions:\n  - ! has(json.email)\n";
  expect(await signalbox(world, "rule put other --file -", file)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Line 3: .*in single quotes/),
  });
});

test("a file in Windows-1252 is refused with its line, over REST and on the command line", async () => {
  const yaml = Buffer.from("version: 1\r\nqueues:\r\n  - { name: a, description: Köln }\r\n", "latin1");
  const mqsc = Buffer.from("* Orte\nDEFINE QLOCAL(A) +\n  DESCR('Köln')\n", "latin1");
  const refusal = expect.stringMatching(/Line 3\b.*Save .* as UTF-8/);

  expect(await apply(yaml)).toMatchObject({ status: 400, detail: refusal });
  expect((await world.rest("POST", "/v1/mqsc", mqsc)).body).toMatchObject({ status: 400, detail: refusal });
  expect(
    await Promise.all([
      signalbox(world, "apply -", yaml),
      signalbox(world, "queue put a --file -", yaml),
      signalbox(world, "mqsc main", mqsc),
    ]),
  ).toMatchObject([1, 1, 20].map((code) => ({ code, stderr: refusal })));
});

test("slips in a file are accepted, or refused in a person's words", async () => {
  expect(await apply('version: "1"\nqueues:\n  - name: a\n    description:\n')).toMatchObject({ applied: true });
  expect((await apply(rule("conditions:"))).detail).toBe(
    "Line 5: conditions: has no value. Give it a list, or leave it out.",
  );
  expect((await apply(rule("", "{ type: Webhook, endpoint: e }"))).detail).toBe(
    'Line 4: action.type: must be "webhook", "forward" or "command". Did you mean "webhook"?',
  );
  expect((await apply(rule("", "{ type: forward, queues: [q], lable: a }"))).detail).toBe(
    'Line 4: action.lable: is not a known field. Did you mean "label"?',
  );
  expect((await apply('version: 1\nqueues: [{ name: a, maxDepth: "5" }]')).detail).toBe(
    "Line 2: maxDepth: must be a whole number, without quotes",
  );
  expect((await apply("```yaml\nversion: 1\n```\n")).detail).toMatch(/^Line 1: ``` is Markdown/);
  expect((await apply("version:\u00a01\n# Ours\nqueues: []\n")).detail).toMatch(/^Line 1: .*no-break space/);
  expect((await apply("- name: a")).detail).toMatch(/^Line 1: The file must begin with "version: 1"/);
});
