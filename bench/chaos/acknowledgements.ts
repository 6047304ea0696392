import { setTimeout as sleep } from "node:timers/promises";
import type { Signalbox } from "../../client/index.ts";
import type { Account } from "./account.ts";
import type { Stream } from "./stream.ts";

/** They stay here until the run ends, so that any that was made twice is there twice. */
export const ACKNOWLEDGEMENTS = "acks";
/** Those that have a channel to cross may come after everything else is at rest. */
const PATIENCE_MS = 60_000;

export const ASKING = { replyTo: ACKNOWLEDGEMENTS, acknowledge: ["arrival", "delivery", "expiry", "failure"] };

/** Another tenant's trigger forwards its even messages and discards the rest, and reports over a second channel. */
export const reportedStream: Stream = {
  name: "reported",
  perSecond: 20,
  optionsOf: (number) => ({ label: number % 2 === 0 ? "even" : "odd" }),
  asksToHear: (number) => (number % 2 === 0 ? "delivery" : "failure"),
};

export async function defineReported(near: Signalbox, far: Signalbox): Promise<void> {
  await near.request("PUT", `/v1/queues/${ACKNOWLEDGEMENTS}`, {});
  await near.request("PUT", "/v1/queues/reported", { type: "remote", remoteQueue: "reported", remoteManager: "FAR" });
  for (const queue of ["reported", "even"]) await far.request("PUT", `/v1/queues/${queue}?manager=FAR`, {});
  const action = { type: "forward", queues: ["even"] };
  await far.request("PUT", "/v1/rules/even", { conditions: ['label == "even"'], action });
  const trigger = { queue: "reported", rules: ["even"], unmatched: "discard" };
  await far.request("PUT", "/v1/triggers/reported?manager=FAR", trigger);
}

/** By message id: the kinds that it must have made, in their order. */
function owedBy({ stream: { asksToHear }, ids, lost, sightings }: Account): [string, string][] {
  if (!asksToHear) return [];
  return ids.flatMap((id, number): [string, string][] => {
    const expired = sightings.get(number)?.some(({ by }) => by === "dead letter");
    return lost.has(number) ? [] : [[id, `arrival,${expired ? "expiry" : asksToHear(number)}`]];
  });
}

/** Gives how many came, and each message that has other acknowledgements than its own two. */
export async function checkAcknowledgements(
  near: Signalbox,
  accounts: Account[],
): Promise<{ count: number; wrong: string[] }> {
  const owed = new Map(accounts.flatMap(owedBy));
  const heard = new Map<string, string[]>();
  let count = 0;
  for (let since = Date.now(); ; ) {
    const messages = await near.receive(ACKNOWLEDGEMENTS, { max: 1000, leaseSeconds: 3600, waitSeconds: 0 });
    for (const { correlationId, body = "" } of messages)
      heard.set(`${correlationId}`, [...(heard.get(`${correlationId}`) ?? []), JSON.parse(body).acknowledgement]);
    count += messages.length;
    if (messages.length > 0) since = Date.now();
    else if (count >= 2 * owed.size || Date.now() - since > PATIENCE_MS) break;
    else await sleep(500);
  }
  const wrong = [...new Set([...owed.keys(), ...heard.keys()])]
    .filter((id) => `${heard.get(id)}` !== owed.get(id))
    .map((id) => `${id} has [${heard.get(id) ?? ""}], not [${owed.get(id) ?? ""}]`);
  return { count, wrong };
}
