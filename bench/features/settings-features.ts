import { parse, stringify } from "yaml";
import type { Feature, Trial } from "./feature.ts";
import { expectCount, inParallel, type User } from "./user.ts";

export function queueNames(count: number): string[] {
  return Array.from({ length: count }, (_, index) => `orders-${index}`);
}

/** Queues that each have a trigger, a rule and an endpoint. No order matches, so no endpoint is called. */
export function settingsFile(count: number, user: User): string {
  const names = queueNames(count);
  return stringify({
    version: 1,
    queues: names.map((name) => ({ name, backoutThreshold: 1 })),
    endpoints: names.map((name) => ({ name, url: `${user.tenant.installation.url}/${name}` })),
    rules: names.map((name, index) => ({
      name,
      conditions: [`json.total > ${1000 + index}`],
      action: { type: "webhook", endpoint: name },
    })),
    triggers: names.map((name) => ({ name, queue: name, rules: [name] })),
  });
}

function mqscScript(count: number): string {
  const define = (name: string): string => `DEFINE QLOCAL('${name}') +\n  DESCR('Orders') MAXDEPTH(50000) REPLACE\n`;
  return queueNames(count).map(define).join("");
}

/** Leaves the tenant with those settings and no others. */
function reset(user: User, count: number): Promise<unknown> {
  return user.api.configuration.import.mutate({ file: settingsFile(count, user), prune: true });
}

const clear = ({ user }: Trial): Promise<unknown> => reset(user, 0);

async function hasQueues({ user, size }: Trial): Promise<void> {
  const { file } = await user.api.configuration.export.query({});
  expectCount("queues", new Set(file.match(/orders-\d+/g)).size, size);
}

async function sendFile(verb: "diff" | "import", { user, size, file }: Trial): Promise<void> {
  const { changes } = await user.api.configuration[verb].mutate({ file });
  expectCount("changes", changes.length, size * 4);
}

const configuring = { size: 100, unit: "queues with their triggers", file: settingsFile, prepare: clear };

/** Through the API, because the command line's start would be most of the small time, and hide any growth. */
export const settingsFeatures: Record<string, Feature> = {
  "One PUT each": {
    ...configuring,
    size: 25,
    work: async ({ user, file }) => {
      const { version: _, ...sections } = parse(file) as Record<string, { name: string }[]>;
      for (const [section, items] of Object.entries(sections))
        await inParallel(items, ({ name, ...settings }) => user.request("PUT", `/v1/${section}/${name}`, settings));
    },
    check: hasQueues,
  },
  MQSC: {
    size: 200,
    unit: "queues",
    file: mqscScript,
    prepare: clear,
    work: ({ user, file }) => user.api.mqsc.run.mutate({ script: file }),
    check: hasQueues,
  },
  Diff: { ...configuring, work: (trial) => sendFile("diff", trial) },
  Apply: { ...configuring, work: (trial) => sendFile("import", trial), check: hasQueues },
  Export: { ...configuring, prepare: ({ user, size }) => reset(user, size), work: hasQueues },
};
