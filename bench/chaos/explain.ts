import type { Outputs } from "../../client/index.ts";
import type { Step } from "../../server/engine/messages/steps.ts";
import { type Account, type Repeat, type Sighting, withSubscribers } from "./account.ts";
import type { LostLane } from "./lost-lanes.ts";
import { FAILOVER, type Incident } from "./site.ts";

export type History = (Outputs["tracing"]["timeline"]["events"][number] | Step)[];
type Call = Extract<Sighting, { by: "webhook" }>;

/**
 * Names the cause for which a message was seen again. It goes by what happened between the two sightings, and by
 * which process made the call, and never by how close in time a fault was. So a slow machine gets the same verdict.
 */
export class Explainer {
  readonly #incidents: Incident[];
  readonly #lostAt: number[];
  /** Each time that another process began to make the stream's calls. */
  readonly #turns: Call[];

  constructor(account: Account, incidents: Incident[], lostLanes: LostLane[]) {
    this.#incidents = incidents;
    this.#lostAt = [
      // A job can be failed before its worker has made a single call, so the fence counts too. Only that of a failed job does.
      ...lostLanes
        .filter(({ queue }) => queue === account.stream.name)
        .flatMap(({ at, fencedAt }) => [at, fencedAt ?? at]),
      // The standby may never have heard that a worker took a lane.
      ...incidents.filter(({ cause }) => cause === FAILOVER).map(({ until }) => until),
    ];
    // A message that was seen only once had its result recorded, so its caller held the lane then.
    this.#turns = withSubscribers([account])
      .flatMap(({ sightings }) => [...sightings.values()])
      .flatMap(([only, more]) => (only?.by === "webhook" && !more ? [only] : []))
      .sort((a, b) => a.at - b.at)
      .filter(({ pid }, index, calls) => calls[index - 1]?.pid !== pid);
  }

  /** Undefined if nothing explains it. `history` is the message's timeline. */
  causeOf(repeat: Repeat, history: History): string | undefined {
    const { earlier, later } = repeat;
    const calls = [earlier, later].filter((sighting) => sighting.by === "webhook");
    const between = this.#incidents.filter(({ from, until }) => from <= later.at && until >= earlier.at);
    const ofAll = between.filter(({ pid }) => pid === undefined);
    const recorded = causeInHistory(repeat, history);
    if (recorded) return recorded;

    // Only a failover can take a reader's ack, or the end of a program's run, out of the history.
    if (calls.length === 0) return ofAll.find(({ cause }) => cause === FAILOVER)?.cause;
    const lostLane = calls.some((call) => this.#lostLane(call, repeat)) ? "a lost lane" : undefined;
    // A worker that has lost its lane still records its calls. Any other cause would have kept one out of the history.
    const delivered = history.filter((event) => event.type === "attempt" && event.delivered).length;
    const tookOtherwise = history.some(({ type }) => type === "received" || type === "deadLettered");
    if (calls.length === 2 ? delivered >= 2 : delivered >= 1 && tookOtherwise) return lostLane;

    const relevant = [...between.filter(({ pid }) => calls.some((call) => call.pid === pid)), ...ofAll];
    return relevant.find(({ logged }) => !logged)?.cause ?? lostLane ?? relevant[0]?.cause;
  }

  /** A worker goes on making calls until it finds out that it has lost its lane, so the loss may come before both. */
  #lostLane(call: Call, { earlier, later }: Repeat): boolean {
    const sameCaller = earlier.by === "webhook" && later.by === "webhook" && earlier.pid === later.pid;
    const turn = this.#turns.findLast(({ pid, at }) => pid === call.pid && at <= call.at);
    const since = sameCaller ? earlier.at : Math.min(turn?.at ?? 0, earlier.at);
    return this.#lostAt.some((at) => at >= since && at <= later.at);
  }
}

/** Signalbox itself says that it did not hear of the success in time. */
function causeInHistory({ earlier, later }: Repeat, history: History): string | undefined {
  // A call that timed out on its way can arrive after whatever followed it.
  const overtaken =
    later.by === "webhook" && (earlier.by !== "webhook" || later.batch || later.attempt < earlier.attempt);
  const suspects = overtaken ? [earlier, later] : [earlier];
  for (const event of history) {
    // The answer to a batch counts only if all of it was read, since it may name items that failed.
    const unanswered = event.type === "attempt" && !event.delivered && event.cause !== undefined;
    if (
      unanswered &&
      suspects.some(
        (it) => it.by === "webhook" && (it.batch ? it.batch === event.batch?.id : it.attempt === event.number),
      )
    )
      return `no answer heard (${event.cause})`;
    if (earlier.by !== "reader" && earlier.by !== "program") continue;
    if (event.type === "backedOut" && event.cause === "leaseExpired") return "a lease that ran out";
    if (event.type === "runEnded" && event.outcome === "stopped") return "a program that was stopped";
  }
}
