import type { Catalog } from "../../catalog/catalog.ts";
import type { Draft } from "../../catalog/draft.ts";
import type { Definition, Entry } from "../../catalog/kinds.ts";
import { describeMissing } from "../../catalog/missing.ts";
import { referencesOf } from "../../catalog/references.ts";
import { ManagerSettings } from "../../catalog/settings/manager.ts";
import { lowestCountedPriority, Priority } from "../../catalog/settings/queue.ts";
import { isPaired, sendersOf, transmissionQueueOf, triggeredSender } from "../../delivery/channels/find-channels.ts";
import { readersUntil } from "../../delivery/programs/open-for-input.ts";
import { unmonitoredQueues } from "../../delivery/programs/unmonitored-queues.ts";
import type { Caller } from "../../engine/caller.ts";
import { resolveName } from "../../engine/routing/resolve-name.ts";
import { warningsOf } from "../../engine/routing/warnings.ts";
import { threadTask } from "../../platform/threads.ts";
import { type CatalogCopy, catalogFrom, runOnCopy } from "../configuration/catalog-copy.ts";
import { configurationIn } from "../configuration/customers-part.ts";
import { statesOf } from "../configuration/states-of.ts";
import { doubtAbout } from "./command-line.ts";
import { typeNameOf } from "./object-types.ts";
import type { NotReady } from "./report.ts";

/** Looking for near names reads every name, so it is done only for the first few. */
const MOST_SUGGESTED = 50;
const MOST_LISTED = 5000;
const NAMED_QUEUES = 3;

/** The attribute for each setting that names an object of the same manager. */
const ATTRIBUTES: Record<string, string> = {
  deadLetterQueue: "DEADQ",
  defaultTransmissionQueue: "DEFXMITQ",
  target: "TARGET",
  backoutQueue: "BOQNAME",
  transmissionQueue: "XMITQ",
  "triggering.initiationQueue": "INITQ",
  "triggering.process": "PROCESS",
};

function about(entry: Entry, message: string, kind: NotReady["kind"] = "reference"): NotReady {
  return { kind, message: `${typeNameOf(entry)}(${entry.name}): ${message}` };
}

function dangling(catalog: Catalog, entries: Entry[]): NotReady[] {
  return entries
    .flatMap((from) => referencesOf(from).map((to) => ({ from, to })))
    .filter(({ to }) => to.field in ATTRIBUTES && !catalog.find(to.kind, to.name, to.manager))
    .map(({ from, to }, index) =>
      about(from, `${ATTRIBUTES[to.field]}: ${describeMissing(catalog, to.kind, to, index < MOST_SUGGESTED, from)}`),
    );
}

function queueFault(catalog: Catalog, queue: Definition<"queue">): string | undefined {
  const { type, target, remoteQueue, transmissionQueue, triggering } = queue.settings;
  if (target === queue.name) return "It has no TARGET, so puts and receives fail.";
  if (
    type === "remote" &&
    remoteQueue &&
    (!transmissionQueue || catalog.find("queue", transmissionQueue, queue.manager))
  ) {
    const route = resolveName(catalog, queue.manager, queue.name);
    return route.kind === "noRoute" ? route.message : undefined;
  }
  if (type === "transmission" && sendersOf(catalog, queue).length === 0) return "No sender channel names it in XMITQ.";
  if (!triggering?.enabled || triggering.type === "none") return undefined;
  if (triggering.initiationQueue === "") return "It has TRIGGER, but a blank INITQ, so it never fires.";
  if (!Priority.safeParse(lowestCountedPriority(queue.settings)).success)
    return "With MSGDLVSQ(FIFO) every message counts as DEFPRTY, which is below TRIGMPRI, so it never fires.";
  if (type === "local") return triggering.process ? undefined : "It has TRIGGER, but no PROCESS.";
  return triggeredSender(catalog, queue)
    ? undefined
    : "Its TRIGDATA, or its process's USERDATA, names no sender channel.";
}

function subscriptionFaults(catalog: Catalog, subscription: Definition<"subscription">, at: number): NotReady[] {
  return warningsOf(catalog, subscription, at < MOST_SUGGESTED).map(({ message }) =>
    about(subscription, `DEST: ${message}`),
  );
}

function processFaults(process: Definition<"process">): NotReady[] {
  const { program, mqtmc2, environmentData } = process.settings;
  if (!program || !mqtmc2) return [];
  const doubt = doubtAbout(program);
  const faults = [
    doubt && `APPLICID: ${doubt}`,
    !/^[\s&]*$/.test(environmentData) &&
      "ENVRDATA: It is not put on the command line. The program finds it in MQTMC2 and in SIGNALBOX_ENVIRONMENT_DATA.",
  ];
  return faults.flatMap((fault) => (fault ? about(process, fault, "attribute") : []));
}

/** At the default interval or above, firing again is a help and no surprise. */
function intervalFaults(manager: Definition<"manager">): NotReady[] {
  const seconds = manager.settings.triggerInterval;
  if (seconds === 0 || seconds >= ManagerSettings.parse({}).triggerInterval) return [];
  const message = `TRIGINT: TRIGTYPE(FIRST) fires again every ${Math.round(seconds * 1000)} ms while nobody opens the queue, even with no put. TRIGINT(0) waits for a put.`;
  return [about(manager, message, "attribute")];
}

function senderFaults(catalog: Catalog, sender: Definition<"channel">): NotReady[] {
  const faults: NotReady[] = [];
  const queue = catalog.find("queue", sender.settings.transmissionQueue ?? "", sender.manager);
  if (queue && !transmissionQueueOf(catalog, sender))
    faults.push(about(sender, `XMITQ: "${queue.name}" needs USAGE(XMITQ).`));
  if (!isPaired(catalog, sender)) {
    const advice = "It is unpaired. Define its receiver on exactly one other manager, or run `signalbox channel pair`.";
    faults.push(about(sender, advice, "unpaired"));
  }
  return faults;
}

/** The initiation queues that need a monitor, by id, with what to say if they have none. */
function monitorsNeeded(catalog: Catalog, manager: string, now: number): [number, NotReady][] {
  return unmonitoredQueues(catalog, new Map(), now)
    .filter((it) => it.manager === manager && it.queues.length > 0)
    .map(({ name, queues }) => {
      const served = queues.slice(0, NAMED_QUEUES).join(", ") + (queues.length > NAMED_QUEUES ? " and others" : "");
      const message = `QLOCAL(${name}): No monitor has this initiation queue open, so nothing fires for ${served}. Run \`signalbox monitor\`.`;
      return [catalog.get("queue", { name, manager }).id, { kind: "monitor", message }];
    });
}

function faultsInSettings(catalog: Catalog, manager: string): NotReady[] {
  const own = catalog.get("manager", { name: manager });
  const queues = catalog.all("queue").filter((queue) => queue.manager === manager);
  const senders = catalog.all("channel").filter((it) => it.manager === manager && it.settings.type === "sender");
  return [
    ...dangling(catalog, [own, ...queues, ...senders]),
    ...queues.flatMap((queue) => {
      const fault = queueFault(catalog, queue);
      return fault ? about(queue, fault) : [];
    }),
    ...senders.flatMap((sender) => senderFaults(catalog, sender)),
    ...catalog.all("process").flatMap((process) => (process.manager === manager ? processFaults(process) : [])),
    ...catalog
      .all("subscription")
      .flatMap((it, at) => (it.manager === manager ? subscriptionFaults(catalog, it, at) : [])),
    ...intervalFaults(own),
  ];
}

export async function checkCopy(input: {
  copy: CatalogCopy;
  manager: string;
  now: number;
}): Promise<{ faults: NotReady[]; monitors: Map<number, NotReady> }> {
  const catalog = await catalogFrom(input.copy);
  return {
    faults: capped(faultsInSettings(catalog, input.manager)),
    monitors: new Map(monitorsNeeded(catalog, input.manager, input.now)),
  };
}

const checking = threadTask(import.meta.url, checkCopy);

function capped(faults: NotReady[]): NotReady[] {
  const next = faults[MOST_LISTED];
  if (!next) return faults;
  return [...faults.slice(0, MOST_LISTED), { ...next, message: `${faults.length - MOST_LISTED} more are not listed.` }];
}

/** What on the manager would keep messages from flowing. */
export async function notReady(caller: Caller, draft: Draft, manager: string): Promise<NotReady[]> {
  const now = caller.services.clock.now();
  const { faults, monitors } = await runOnCopy(caller, checking, () => configurationIn(draft), { manager, now });
  for await (const [{ id }, state] of statesOf(caller, [...monitors.keys()]))
    if (readersUntil(state) > now) monitors.delete(id);
  return [...faults, ...capped([...monitors.values()])];
}
