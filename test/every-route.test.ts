import { randomUUID } from "node:crypto";
import { subscribe } from "node:diagnostics_channel";
import type { FastifyInstance } from "fastify";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import {
  type Permission,
  queuePermissions,
  Role,
  rolePermissions,
  tokenPermissions,
} from "../server/identity/tenants/grants.ts";
import { describeProcedures, type ProcedureInfo } from "../server/interfaces/api/describe-procedures.ts";
import { appRouter } from "../server/interfaces/routers/app-router.ts";
import { openPortal } from "./portal.ts";
import { type Answer, type Credentials, type Input, routeWalker } from "./route-walker.ts";
import { sampleInputs } from "./sample-inputs.ts";
import { addProvider, signOn } from "./sign-on.ts";
import { SqsUser, sqsUser } from "./sqs.ts";
import { type SqsObjects, walkSqs } from "./sqs-walker.ts";
import type { TenantClient } from "./tenant-client.ts";
import { tenantRows } from "./tenant-rows.ts";
import { subscribe as subscribeToTopic } from "./topics.ts";
import { signedIn, Visitor } from "./visitor.ts";
import { createWorld, type World } from "./world.ts";

/** Every object of the tenant under test has this name, and whatever is private to it holds the mark. */
const NAME = "payroll";
const MARK = "private-to-acme";
/** A queue has the name on the main manager, and topics and queues share their names. */
const TOPIC = { topic: NAME, manager: NAME };

/** The tenant's names, and the words for things that a customer is not to know of. */
const TENANTS_OWN = new RegExp(`${NAME}|acme|visitor|SYSTEM\\.|topic|subscription|manager|tenant|dead.?letter`, "i");

/** All that answers a request with no credentials. A route or procedure that is not named here must refuse it. */
const OPEN_ROUTES =
  /^GET \/(healthz|readyz|v1\/openapi\.json)$|^POST \/api\/auth\/|^GET \/api\/auth\/sso\/callback| \/trpc\/\*$/;
const OPEN_PROCEDURES = /^accounts\.entry\.(?!join$)/;
/** These take a signature in place of a token, and have a walk of their own. */
const SQS_ROUTES = /^(GET|POST) \/($|:account)/;

const procedures = describeProcedures(appRouter);
const ofTenant = procedures.filter(
  ({ meta }) => !["anyone", "session", "person", "operator", "customer"].includes(meta.reach),
);
const ofCustomer = procedures.filter(({ meta }) => meta.reach === "customer");
const routes: string[] = [];
const sqsRoutes: string[] = [];
let world: World;
let owner: Visitor;
let values: unknown[];
/** A customer of the tenant, and the ids of its endpoint and of a delivery that has failed there. */
let customer: TenantClient;
let customersOwn: string[];
let keyHolder: SqsUser;
let sqsObjects: SqsObjects;

subscribe("fastify.initialization", (message) => {
  (message as { fastify: FastifyInstance }).fastify.addHook("onRoute", ({ method, url }) => {
    for (const verb of [method].flat())
      if (verb !== "HEAD") (SQS_ROUTES.test(`${verb} ${url}`) ? sqsRoutes : routes).push(`${verb} ${url}`);
  });
});

const bearer = ({ token }: TenantClient): Credentials => ({ authorization: `Bearer ${token}` });

const { send, overRest, walk } = routeWalker(() => world.url, NAME);

/** No schema accepts it, so a caller who is let in gets a 400 and changes nothing. */
const harmless = (): Input[] => [{ name: NAME, unknownField: "1" }];
const ownInputs = ({ input }: ProcedureInfo): Input[] =>
  sampleInputs(input as NonNullable<typeof input>, [
    "paid",
    ...customersOwn,
    `${world.receiver.url}/own`,
    "2000-01-01T00:00:00Z",
  ]) as Input[];
const realistic = ({ input }: ProcedureInfo): Input[] => (input ? sampleInputs(input, values) : [{}]) as Input[];
/** To the portal, a tenant's token or session is no credential at all. */
const refusalOf = ({ reach }: ProcedureInfo["meta"]): number => (reach === "customer" ? 401 : 403);
const labels = (answers: Answer[]): string[] => answers.map(({ label, status }) => `${label} ${status}`);

async function stored(): Promise<Record<string, string[]>> {
  await world.runUntilIdle();
  // These are written in the background: a token's last use, an endpoint's recent calls, and refused puts.
  const {
    token: _tokens,
    endpoint_state: _calls,
    refused_request: _refused,
    refusal_tally: _tallies,
    // Any token that may send can cancel a batch in a stream of its own naming, which touches no queue.
    outbox_mark: _marks,
    ...rows
  } = await tenantRows(world.services.pool, world.scope.tenantId);
  const tokens = await world.services.prisma.token.findMany({ where: { tenantId: world.scope.tenantId } });
  return { ...rows, tokens: tokens.map(({ id }) => id).sort() };
}

/** A customer with an endpoint that the tenant has set up, and an event that it has failed to take. */
async function addCustomer(name: string, subscription: string, content: string): Promise<[TenantClient, string[]]> {
  await world.api.customers.put.mutate({ name, description: MARK, displayName: content });
  const webhook = {
    url: `${world.receiver.url}/failing/${content}`,
    retry: { delaysSeconds: [] },
    headers: { [`x-${NAME}`]: MARK },
    auth: { type: "basic" as const, username: NAME, password: MARK },
  };
  const settings = { ...TOPIC, customer: name, conditions: [`label != "${MARK}"`] };
  await subscribeToTopic(world, subscription, settings, webhook);
  const messages = [{ body: content, customer: name, replyTo: NAME }];
  const { ids } = await world.api.topics.publish.mutate({ name: TOPIC.topic, manager: NAME, messages });
  await world.runUntilIdle();
  const client = await openPortal(world, name, TOPIC);
  const { endpoints } = await client.api.portal.endpoints.query({});
  return [client, [...endpoints.map(({ id }) => id), ...ids]];
}

beforeAll(async () => {
  world = await createWorld();
  owner = await signedIn(world, "owner");
  await world.queue(NAME, { description: MARK });
  await world.webhookTrigger({ queue: NAME, processing: "peek", endpoint: { url: `${world.receiver.url}/${MARK}` } });
  await world.api.processes.put.mutate({ name: NAME, endpoint: NAME, userData: MARK });
  await world.api.managers.put.mutate({ name: NAME });
  await world.api.channels.put.mutate({ name: NAME, type: "receiver" });
  await world.api.sources.put.mutate({ name: NAME, queue: NAME, provider: "github", secret: MARK });
  await world.api.schedules.put.mutate({ name: NAME, cron: "0 0 29 2 *", queue: NAME, body: MARK });
  const messageIds = await world.put(NAME, { body: MARK, label: MARK }, { body: MARK, label: MARK });
  await world.runUntilIdle();
  const receipts = (await world.receive(NAME, { max: 1 })).map(({ receipt }) => receipt);
  await owner.api.accounts.members.invite.mutate({ email: `${MARK}@example.com`, role: "viewer" });
  const token = await owner.api.accounts.tokens.create.mutate({ name: MARK });
  const key = await owner.api.accounts.accessKeys.create.mutate({ name: MARK });
  const { members, invitations } = await owner.api.accounts.members.list.query({});
  const issued = await world.api.channels.issueCredential.mutate({ name: NAME, queues: [NAME] });
  const { job } = await world.api.recovery.purge.mutate({ name: NAME, label: "no message has this" });
  await world.api.topics.put.mutate({ name: NAME, manager: NAME, description: MARK, labels: [{ name: "paid" }] });
  // It answers with the request's headers, as a careless server does.
  world.receiver.respond = ({ path, headers }) =>
    path.startsWith("/failing") ? { status: 500, body: `${headers[`x-${NAME}`]} ${headers.authorization}` } : 200;
  const [, ofAnother] = await addCustomer(NAME, NAME, MARK);
  [customer, customersOwn] = await addCustomer("visitor", `${NAME}.2`, "theirs");
  const link = await world.api.portalAdmin.createLink.mutate({ name: NAME });
  keyHolder = await sqsUser(world);
  const QueueUrl = await keyHolder.createQueue(`${NAME}-sqs`);
  await keyHolder.sqs.tagQueue({ QueueUrl, Tags: { owner: MARK } });
  await world.put(`${NAME}-sqs`, MARK, MARK);
  const { Messages } = await keyHolder.sqs.receiveMessage({ QueueUrl });
  sqsObjects = { QueueUrl, ReceiptHandle: Messages?.[0]?.ReceiptHandle };
  const ids = [token, key, issued, job, link, ...members, ...invitations].map((made) => made?.id);
  values = [
    NAME,
    messageIds[0],
    ...ofAnother,
    ...receipts,
    ...ids,
    world.receiver.url,
    issued.credential,
    randomUUID(),
    "somebody@example.com",
    "2000-01-01T00:00:00Z",
    1,
    "1",
    true,
    {},
  ];
});

afterAll(() => world[Symbol.asyncDispose]());

test("the walk has a valid input for every procedure of a tenant or a customer", () => {
  expect(
    [...ofTenant, ...ofCustomer].filter((procedure) => realistic(procedure).length === 0).map(({ path }) => path),
  ).toEqual([]);
});

test.each<[string, Credentials]>([
  ["no credentials", {}],
  ["a made-up token", { authorization: "Bearer sbx_made-up" }],
  ["a made-up link", { authorization: "Bearer sbxp_made-up" }],
  ["a made-up session", { cookie: "signalbox.session_token=made.up" }],
])("every procedure and route refuses %s", async (_, credentials) => {
  const closed = procedures.filter(({ path }) => !OPEN_PROCEDURES.test(path));
  const answers = await walk(closed, credentials, harmless);
  const refusedAsToken = ({ meta }: ProcedureInfo): boolean =>
    "authorization" in credentials && ["session", "person", "operator"].includes(meta.reach);
  expect(labels(answers.filter((answer) => answer.status !== (refusedAsToken(answer) ? 403 : 401)))).toEqual([]);

  expect(routes).toContain("POST /v1/queues/:name/messages");
  const others = await Promise.all(
    routes.filter((route) => !OPEN_ROUTES.test(route)).map((route) => overRest(route, credentials, {})),
  );
  // A route whose address names its owner does not say whether that exists.
  expect(labels(others.filter(({ status }) => status !== 401 && status !== 404))).toEqual([]);
});

test.each(Role.options)("a member who is %s is let in exactly where the role has the permission", async (role) => {
  const member = role === "owner" ? owner : await signedIn(world, role);
  const held: readonly string[] = [...rolePermissions[role], "none"];
  const answers = await walk(procedures, member.headers, harmless);
  const expected = ({ meta }: ProcedureInfo): number =>
    held.includes(meta.permission) && meta.reach !== "operator" && meta.reach !== "customer" ? 400 : refusalOf(meta);
  expect(labels(answers.filter((answer) => answer.status !== expected(answer)))).toEqual([]);
  expect((await member.get("/v1/audit/export")).status).toBe(held.includes("admin") ? 200 : 403);
});

test.each(tokenPermissions)("a token that may only %s is let in exactly there", async (permission) => {
  const credentials = bearer(await world.withToken([{ queues: "*", permissions: [permission] }]));
  const held: (Permission | "none")[] = [permission, "none"];
  const open = (procedure: ProcedureInfo): boolean =>
    procedure.meta.reach === "anyone" ||
    (ofTenant.some(({ path }) => path === procedure.path) && held.includes(procedure.meta.permission));
  const answers = await walk(procedures, credentials, harmless);
  expect(labels(answers.filter((answer) => answer.status !== (open(answer) ? 400 : refusalOf(answer.meta))))).toEqual(
    [],
  );
  expect((await send("GET", "/v1/audit/export", credentials)).status).toBe(403);
  expect((await send("POST", "/v1/queues/missing/messages", credentials, {})).status).toBe(
    permission === "send" ? 404 : 403,
  );
});

test("whatever a procedure states, a viewer changes nothing through it", async () => {
  const viewer = await signedIn(world, "viewer", { email: "onlooker@example.com" });
  const before = await stored();
  const answers = await walk(ofTenant, viewer.headers, realistic);
  expect(answers.some(({ text }) => text.includes(MARK))).toBe(true);
  expect(labels(answers.filter(({ status, text }) => status >= 500 || text.includes("whsec_")))).toEqual([]);
  expect(await stored()).toEqual(before);
});

test("a token for other queues neither reads nor changes anything of this one", async () => {
  const narrow = await world.withToken([{ queues: "public.*", permissions: [...queuePermissions] }]);
  const before = await stored();
  const answers = await walk(ofTenant, bearer(narrow), realistic);
  expect(labels(answers.filter(({ status, text }) => status >= 500 || text.includes(MARK)))).toEqual([]);
  expect(await stored()).toEqual(before);
});

test("another tenant, given this one's names and ids, finds nothing and changes nothing", async () => {
  const byToken = bearer(await world.addTenant("rival"));
  const rival = await signedIn(world, "owner", { email: "rival@example.com", tenant: "rival" });
  const before = await stored();

  const addressed = ofTenant.filter(({ meta }) => /^(GET|PATCH|DELETE) .*:/.test(meta.rest ?? ""));
  expect(labels((await walk(addressed, byToken, realistic)).filter(({ status }) => status !== 404))).toEqual([]);
  for (const credentials of [byToken, rival.headers]) {
    const answers = await walk(ofTenant, credentials, realistic);
    expect(labels(answers.filter(({ status, text }) => status >= 500 || text.includes(MARK)))).toEqual([]);
  }
  expect(await (await rival.get("/v1/audit/export")).text()).not.toContain(MARK);
  const claiming = await walk(ofTenant, rival.tab("acme").headers, harmless);
  expect(labels(claiming.filter(({ status }) => status !== 403))).toEqual([]);
  expect(await stored()).toEqual(before);
});

test("another tenant's provider, signing in as an operator who owns this one, reaches nothing of it or of the account", async () => {
  await world.addTenant("partner");
  const email = "both@example.com";
  const both = await signedIn(world, "owner", { email, tenant: "partner", operator: true });
  using _provider = await addProvider(both);
  await signOn(both, email, { tenant: "partner" });
  await world.services.prisma.membership.create({
    data: { role: "owner", user: { connect: { email } }, tenant: { connect: { name: "acme" } } },
  });
  const limited = new Visitor(world.url);
  expect(await signOn(limited, email, { tenant: "partner" })).toBe("/t/partner");
  const before = await stored();

  const ofAccount = procedures.filter(({ meta }) => meta.reach === "person" || meta.reach === "operator");
  const answers = [
    ...(await walk(ofTenant, limited.tab("acme").headers, harmless)),
    ...(await walk(ofAccount, limited.headers, harmless)),
    await send("GET", "/v1/audit/export?tenant=acme", limited.headers),
  ];
  const ofPassword = routes.filter((route) => /^POST \/api\/auth\/(?!sign-|sso\/)/.test(route));
  expect(ofPassword).toContain("POST /api/auth/change-password");
  for (const route of ofPassword) answers.push(await overRest(route, limited.headers, {}));
  expect(labels(answers.filter(({ status }) => status !== 403))).toEqual([]);

  const ofSession = procedures.filter(({ meta }) => meta.reach === "session");
  const told = await walk(ofSession, limited.headers, ({ type }) => [type === "query" ? {} : { name: "acme" }]);
  expect(told.map(({ path, status }) => `${path} ${status}`).sort()).toEqual([
    "accounts.me 200",
    "accounts.members.leave 404",
  ]);
  expect(told.find(({ status }) => status === 200)?.text).not.toContain("acme");
  expect(await stored()).toEqual(before);
});

test("what takes no input does not name this queue to another tenant, or to a token for other queues", async () => {
  const strangers = [
    await world.addTenant("stranger"),
    await world.withToken([{ queues: "public.*", permissions: [...queuePermissions] }]),
  ];
  const reads = routes.filter((route) => /^GET [^:*]+$/.test(route));
  for (const stranger of strangers) {
    const answers = await Promise.all(reads.map((route) => overRest(route, bearer(stranger), {})));
    expect(labels(answers.filter(({ status, text }) => status >= 500 || text.includes(NAME)))).toEqual([]);
  }
});

test("a customer's token is refused by every procedure and route outside the portal", async () => {
  const before = await stored();
  const closed = procedures.filter(({ path, meta }) => meta.reach !== "customer" && !OPEN_PROCEDURES.test(path));
  const others = routes.filter(
    (route) => !OPEN_ROUTES.test(route) && !ofCustomer.some(({ meta }) => meta.rest === route),
  );
  // The owner's session lends it nothing, as in a browser where both are open.
  const credentials = { ...owner.headers, ...bearer(customer) };
  const answers = [
    ...(await walk(closed, credentials, (procedure) => [...realistic(procedure), ...harmless()].slice(0, 1))),
    ...(await Promise.all(others.map((route) => overRest(route, credentials, {})))),
  ];
  expect(
    labels(answers.filter(({ status, text }) => ![401, 403, 404].includes(status) || text.includes(MARK))),
  ).toEqual([]);
  expect(labels(answers.filter((answer) => "meta" in answer && answer.status === 404))).toEqual([]);
  expect(await stored()).toEqual(before);
});

test("a customer, given the ids of another's and of the tenant's, finds nothing and changes nothing", async () => {
  const before = await stored();
  const addressed = ofCustomer.filter(({ meta }) => meta.rest?.includes(":"));
  const ofMessages = addressed.filter(({ meta }) => meta.rest?.includes("/deliveries/:id"));
  const throughOwn = (procedure: ProcedureInfo): Input[] =>
    realistic(procedure).map((input) => ({ ...input, endpointId: customersOwn[0] }));
  const answers = [
    ...(await walk(addressed, bearer(customer), realistic)),
    ...(await walk(ofMessages, bearer(customer), throughOwn)),
  ];
  expect(answers.length).toBeGreaterThan(2 * addressed.length);
  expect(labels(answers.filter(({ status, text }) => status !== 404 || TENANTS_OWN.test(text)))).toEqual([]);
  expect(await stored()).toEqual(before);
});

test("a read-only link reads all but secrets, and changes nothing", async () => {
  const onlooker = await openPortal(world, "visitor", { ...TOPIC, readOnly: true });
  const before = await stored();
  const answers = await walk(ofCustomer, bearer(onlooker), ownInputs);
  const wrong = answers.filter(
    ({ type, status, text }) => status !== (type === "query" ? 200 : 403) || text.includes("whsec_"),
  );
  expect(labels(wrong)).toEqual([]);
  expect(await stored()).toEqual(before);
});

test("nothing that a customer does tells it a name of the tenant's, or touches what is not its own", async () => {
  const others = async (): Promise<string[]> =>
    ((await stored()).definition ?? []).filter((row) => !row.includes('""customer"":""visitor""'));
  const [before, calls] = [await others(), world.receiver.requests.length];
  const deletion = ofCustomer.filter(({ path }) => path === "portal.deleteEndpoint");
  const rest = ofCustomer.filter((procedure) => !deletion.includes(procedure));
  const answers = await walk(rest, bearer(customer), ownInputs);
  // Refusals too: of an old version, of a closed topic, and of one endpoint too many.
  await world.runUntilIdle();
  await world.api.topics.patch.mutate({ name: NAME, manager: NAME, putEnabled: false });
  await world.api.customers.patch.mutate({ name: "visitor", maxSubscriptions: 1 });
  answers.push(...(await walk(rest, { ...bearer(customer), "if-match": "old" }, ownInputs)));
  answers.push(...(await walk(deletion, bearer(customer), ownInputs)));

  const succeeded = new Set(answers.flatMap(({ path, status }) => (status < 300 ? path : [])));
  expect(ofCustomer.flatMap(({ path }) => (succeeded.has(path) ? [] : path))).toEqual([]);
  expect(answers.map(({ status }) => status)).toEqual(expect.arrayContaining([409, 412]));
  expect(labels(answers.filter(({ status, text }) => status >= 500 || TENANTS_OWN.test(text)))).toEqual([]);
  const sent = world.receiver.requests
    .slice(calls)
    .map(({ path, text, headers: { [`x-${NAME}`]: _own, ...headers } }) => JSON.stringify([path, text, headers]));
  expect(sent.length).toBeGreaterThan(0);
  expect(sent.filter((call) => TENANTS_OWN.test(call))).toEqual([]);
  // The two that the test itself has changed.
  const after = await others();
  expect(
    before
      .filter((row) => !after.includes(row))
      .map((row) => row.split(",")[2])
      .sort(),
  ).toEqual(["customer", "queue"]);
});

test("SQS refuses every action on every route, unless a live key has signed it just now", async () => {
  const signer = (key: object): SqsUser => new SqsUser(world.url, world.clock, { ...keyHolder.key, ...key });
  const [revoked, foreign] = [await sqsUser(world), await sqsUser(world, await world.addTenant("foreign"))];
  await revoked.sqs.listQueues();
  await world.rest("DELETE", `/v1/access-keys/${revoked.key.accessKeyId}`);
  const before = await stored();
  const codes = async (user: SqsUser, signing?: Parameters<typeof walkSqs>[2]): Promise<unknown[]> => [
    ...new Set((await walkSqs(user, sqsObjects, signing)).map(({ code }) => code)),
  ];

  expect(new Set(sqsRoutes).size).toBe(3);
  expect(await codes(keyHolder, "unsigned")).toEqual(["MissingAuthenticationToken"]);
  expect(await codes(signer({ accessKeyId: "SBXK0000000000000000" }))).toEqual(["InvalidClientTokenId"]);
  expect(await codes(signer({ secretAccessKey: "wrong" }))).toEqual(["SignatureDoesNotMatch"]);
  expect(await codes(signer({ secretAccessKey: foreign.key.secretAccessKey }))).toEqual(["SignatureDoesNotMatch"]);
  expect(await codes(keyHolder, { service: "sns" })).toEqual(["SignatureDoesNotMatch"]);
  expect(await codes(keyHolder, { at: world.clock.now() - 16 * 60_000 })).toEqual(["SignatureDoesNotMatch"]);
  expect(await codes(revoked)).toEqual(["InvalidClientTokenId"]);
  expect(await stored()).toEqual(before);
});

test("every SQS action refuses a revoked key, even in a process that has not been told", async () => {
  const user = await sqsUser(world);
  const remembered = await world.services.tokens.accessKey(user.key.accessKeyId);
  await world.rest("DELETE", `/v1/access-keys/${user.key.accessKeyId}`);
  using _ = vi.spyOn(world.services.tokens, "accessKey").mockResolvedValue(remembered);
  const before = await stored();

  const answers = await walkSqs(user, sqsObjects);

  expect(labels(answers.filter(({ code }) => code !== "InvalidClientTokenId"))).toEqual([]);
  expect(await stored()).toEqual(before);
});

test("another tenant's key, or one for other queues, neither reads nor changes this queue through SQS", async () => {
  const outsider = await sqsUser(world, await world.addTenant("outsider"));
  const narrow = await sqsUser(world, world, [{ queues: "public.*", permissions: [...queuePermissions] }]);
  const before = await stored();

  // Each may list its own queues, and the outsider may make one of the same name.
  for (const [user, allowed] of [
    [outsider, /^(ListQueues|CreateQueue|GetQueueUrl)$/],
    [narrow, /^ListQueues$/],
  ] as const) {
    const answers = await walkSqs(user, sqsObjects);
    const wrong = answers.filter(({ action, status }) => status >= 500 || (status < 300 && !allowed.test(action)));
    expect(labels(wrong)).toEqual([]);
    expect(
      labels(
        answers.filter(
          ({ text }) => text.includes(MARK) || (text.includes(sqsObjects.QueueUrl) && !text.includes("rror")),
        ),
      ),
    ).toEqual([]);
  }
  expect(await stored()).toEqual(before);
});

test.each([
  ["send", /^(Send|List|GetQueue)/],
  ["peek", /^(List|GetQueue)/],
  ["receive", /^(Receive|DeleteMessage|Change|List|GetQueue)/],
] as const)("a key that may only %s does nothing else through SQS", async (permission, allowed) => {
  const user = await sqsUser(world, world, [{ queues: "*", permissions: [permission] }]);

  const done = (await walkSqs(user, sqsObjects)).filter(({ status }) => status < 300);

  // To create a queue that exists already is to ask for its URL.
  expect(labels(done.filter(({ action }) => !allowed.test(action) && action !== "CreateQueue"))).toEqual([]);
  expect(done.length).toBeGreaterThan(0);
  await expect(user.createQueue("another")).rejects.toMatchObject({ Code: "AccessDenied" });
});

test("a paged query is accepted as tRPC's client sends it", async () => {
  const paged = (): Input[] => [{ direction: "forward" }];
  expect(
    (
      await walk(
        ofTenant.filter(({ path }) => path === "queues.list"),
        owner.headers,
        paged,
      )
    )[0]?.status,
  ).toBe(200);
});

test("a session is refused every change that another origin asks for", async () => {
  const changes = procedures.filter(
    ({ type, meta }) => type === "mutation" && !["anyone", "customer"].includes(meta.reach),
  );
  const answers = await walk(changes, { ...owner.headers, origin: "https://other.example" }, harmless);
  expect(labels(answers.filter(({ status, text }) => status !== 403 || !text.includes("Origin")))).toEqual([]);
});
