import { Catalog } from "../../catalog/catalog.ts";
import type { Draft } from "../../catalog/draft.ts";
import { type Definition, type Entry, type Kind, settingsSchemas } from "../../catalog/kinds.ts";
import { describeMissing } from "../../catalog/missing.ts";
import { ManagerSettings } from "../../catalog/settings/manager.ts";
import { lowestCountedPriority, Priority } from "../../catalog/settings/queue.ts";
import { isPaired, sendersOf, transmissionQueueOf, triggeredSender } from "../../delivery/channels/find-channels.ts";
import { initiationQueueIds, unmonitoredQueues } from "../../delivery/programs/unmonitored-queues.ts";
import type { Caller } from "../../engine/caller.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { resolveName } from "../../engine/routing/resolve-name.ts";
import { doubtAbout } from "./command-line.ts";
import { typeNameOf } from "./object-types.ts";
import type { NotReady } from "./report.ts";

/** Looking for near names reads every name, so it is done only for the first few. */
const MOST_SUGGESTED = 50;
const NAMED_QUEUES = 3;

type Reference = [from: Entry, attribute: string, kind: Kind, name: string | null | undefined];

/** The catalog as it would be with the draft saved, so that a dry run is judged by the same code as a real one. */
function catalogOf(draft: Draft, stored: Catalog): Catalog {
  if (draft.changes().length === 0) return stored;
  const entries = (Object.keys(settingsSchemas) as Kind[]).flatMap((kind) => draft.all(kind));
  const definitions = entries.map((entry, index): Definition => {
    const unsaved = { id: -1 - index, tenantId: stored.tenantId, revision: 1, createdVersion: 0, updatedAt: 0 };
    return { ...(stored.find(entry.kind, entry.name, entry.manager) ?? unsaved), ...entry, deleted: false };
  });
  const catalog = new Catalog(stored.tenantId);
  catalog.advance(stored.tenant, definitions);
  return catalog;
}

function referencesOf(queue: Definition<"queue">): Reference[] {
  const { target, backoutQueue, transmissionQueue, triggering } = queue.settings;
  return [
    [queue, "TARGET", "queue", target],
    [queue, "BOQNAME", "queue", backoutQueue],
    [queue, "XMITQ", "queue", transmissionQueue],
    [queue, "INITQ", "queue", triggering?.initiationQueue],
    [queue, "PROCESS", "process", triggering?.process],
  ];
}

function about(entry: Entry, message: string, kind: NotReady["kind"] = "reference"): NotReady {
  return { kind, message: `${typeNameOf(entry)}(${entry.name}): ${message}` };
}

function dangling(catalog: Catalog, manager: string, references: Reference[]): NotReady[] {
  return references
    .filter(([, , kind, name]) => name && !catalog.find(kind, name, manager))
    .map(([from, attribute, kind, name], index) =>
      about(
        from,
        `${attribute}: ${describeMissing(catalog, kind, { name: name ?? "", manager }, index < MOST_SUGGESTED)}`,
      ),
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

async function unmonitored({ services }: Caller, catalog: Catalog, manager: string): Promise<NotReady[]> {
  const states = await readStates(services.pool, catalog.tenantId, initiationQueueIds(catalog));
  return unmonitoredQueues(catalog, states, services.clock.now())
    .filter((it) => it.manager === manager && it.queues.length > 0)
    .map(({ name, queues }) => {
      const served = queues.slice(0, NAMED_QUEUES).join(", ") + (queues.length > NAMED_QUEUES ? " and others" : "");
      const message = `QLOCAL(${name}): No monitor has this initiation queue open, so nothing fires for ${served}. Run \`signalbox monitor\`.`;
      return { kind: "monitor", message };
    });
}

/** What on the manager would keep messages from flowing. */
export async function notReady(caller: Caller, draft: Draft, manager: string): Promise<NotReady[]> {
  const catalog = catalogOf(draft, caller.catalog);
  const own = catalog.get("manager", { name: manager });
  const queues = catalog.all("queue").filter((queue) => queue.manager === manager);
  const senders = catalog.all("channel").filter((it) => it.manager === manager && it.settings.type === "sender");
  const references: Reference[] = [
    [own, "DEADQ", "queue", own.settings.deadLetterQueue],
    [own, "DEFXMITQ", "queue", own.settings.defaultTransmissionQueue],
    ...queues.flatMap(referencesOf),
    ...senders.map((sender): Reference => [sender, "XMITQ", "queue", sender.settings.transmissionQueue]),
  ];
  return [
    ...dangling(catalog, manager, references),
    ...queues.flatMap((queue) => {
      const fault = queueFault(catalog, queue);
      return fault ? about(queue, fault) : [];
    }),
    ...senders.flatMap((sender) => senderFaults(catalog, sender)),
    ...catalog.all("process").flatMap((process) => (process.manager === manager ? processFaults(process) : [])),
    ...intervalFaults(own),
    ...(await unmonitored(caller, catalog, manager)),
  ];
}
