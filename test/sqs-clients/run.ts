import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { devNull } from "node:os";
import { after, test } from "node:test";
import { runProgram } from "../../bin/run-program.js";
import { setup } from "../global-setup.ts";
import { createSqsWorld } from "../sqs.ts";
import { provideAwsCommand, provideNewPython, provideOldPython } from "./provide-clients.ts";

const TASKS = 1000;
/** Only a hung client meets it. */
const LIMIT = { timeout: 900_000 };

const teardown = await setup();
const world = await createSqsWorld({ clock: "real" });
after(() => world[Symbol.asyncDispose]().finally(teardown));

/** Nothing of the developer's own reaches a client, so it can find no other account, endpoint or proxy. */
const env = {
  PATH: "/usr/bin:/bin",
  LANG: "C.UTF-8",
  PYTHONDONTWRITEBYTECODE: "1",
  AWS_ENDPOINT_URL: world.url,
  AWS_ACCESS_KEY_ID: world.user.key.accessKeyId,
  AWS_SECRET_ACCESS_KEY: world.user.key.secretAccessKey,
  AWS_DEFAULT_REGION: "us-east-1",
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_CONFIG_FILE: devNull,
  AWS_SHARED_CREDENTIALS_FILE: devNull,
  BOTO_CONFIG: devNull,
  RECEIVER_URL: world.receiver.url,
};
const cwd = import.meta.dirname;

async function run(program: string, args: string[], more = {}): Promise<string> {
  const { ok, output } = await runProgram(program, args, { cwd, env: { ...env, ...more } });
  assert(ok, output);
  return output;
}

async function depthOf(name: string): Promise<number> {
  return (await world.api.queues.get.query({ name })).depth;
}

const commits = new EventEmitter();
world.services.committer.observe(() => commits.emit("commit"));

async function emptied(name: string): Promise<void> {
  for (;;) {
    const next = once(commits, "commit");
    if ((await depthOf(name)) === 0) return;
    await next;
  }
}

test("the AWS command line exchanges messages with REST", LIMIT, async () => {
  const program = await provideAwsCommand();
  const aws = async (line: string) =>
    JSON.parse((await run(program, ["sqs", ...line.split(" "), "--endpoint-url", world.url])) || "{}");

  const { QueueUrl } = await aws("create-queue --queue-name orders");
  const queue = `--queue-url ${QueueUrl}`;
  assert.deepEqual(await aws("list-queues --queue-name-prefix orders"), { QueueUrls: [QueueUrl] });
  await aws(`send-message ${queue} --message-body there`);
  assert.equal((await world.drain("orders"))[0]?.body, "there");

  await world.put("orders", "back");
  const [{ Body, ReceiptHandle }] = (await aws(`receive-message ${queue} --wait-time-seconds 20`)).Messages;
  assert.equal(Body, "back");
  await aws(`delete-message ${queue} --receipt-handle ${ReceiptHandle}`);
  assert.equal(await depthOf("orders"), 0);

  await aws(`delete-queue ${queue}`);
  await assert.rejects(aws("get-queue-url --queue-name orders"), /NonExistentQueue/);
});

for (const [protocol, providePython] of Object.entries({ json: provideNewPython, query: provideOldPython })) {
  test(`boto3 in the ${protocol} protocol`, LIMIT, async (context) => {
    const output = await run(await providePython(), ["boto3_story.py"], { PROTOCOL: protocol });
    context.diagnostic(`${/Ran .*/.exec(output)}`);
  });

  test(`Celery in the ${protocol} protocol runs ${TASKS} tasks, each once`, LIMIT, async ({ signal }) => {
    const python = await providePython();
    const args = "-m celery --quiet --app celery_app worker --concurrency 2 --prefetch-multiplier 50".split(" ");
    const earlier = world.receiver.requests.length;
    const worker = spawn(python, args, { cwd, env, signal, stdio: ["ignore", "inherit", "inherit"] });
    const ended = once(worker, "close");
    try {
      await run(python, ["celery_app.py", `${TASKS}`]);
      // A worker can run a task before it has deleted the message.
      await Promise.race([world.receiver.received(earlier + TASKS).then(() => emptied("celery")), ended]);
    } finally {
      worker.kill();
      await ended;
    }

    const numbers = world.receiver.bodies
      .slice(earlier)
      .map(Number)
      .sort((a, b) => a - b);
    assert.deepEqual(numbers, [...Array(TASKS).keys()]);
    assert.equal(await depthOf("celery"), 0);
  });
}
