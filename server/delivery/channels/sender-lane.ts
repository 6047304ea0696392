import type { Definition } from "../../catalog/kinds.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import type { Lane } from "../../engine/lanes/lane.ts";
import type { Lanes } from "../../engine/lanes/lanes.ts";
import { loadMessages } from "../../engine/messages/load-messages.ts";
import type { CallHost } from "../webhooks/call-endpoint.ts";
import { confirmBatch, type Sent } from "./confirm-batch.ts";
import { partnerOf } from "./find-channels.ts";
import { type Answer, type Failure, type Link, linkOf } from "./link.ts";
import type { Numbered } from "./number-batch.ts";
import type { Parcel, Receipt } from "./parcel.ts";
import { isTraced } from "./report-hop.ts";
import { reportAddressOf } from "./reports.ts";
import { nextBatch, noteFailure, noteGreeting, openStream, type Session } from "./sender-session.ts";

type Loaded = Omit<Sent, "at" | "receipt">;

interface Connection {
  queue: Definition<"queue">;
  stream: string;
  link: Link;
}

/** Empties a transmission queue over a link. While one batch travels, the last is removed and the next numbered. */
class Transfer {
  readonly #services: CallHost;
  readonly #session: Session;
  readonly #connection: Connection;

  constructor(services: CallHost, session: Session, connection: Connection) {
    this.#services = services;
    this.#session = session;
    this.#connection = connection;
  }

  /** Sends an empty batch to learn how far the receiver has come. Gives its answer, if messages may flow. */
  async greet(): Promise<Receipt | undefined> {
    const answer = await this.#hand([]);
    if (!answer) return undefined;
    return this.#commit((ledger) => {
      if (answer.kind === "failure") return void noteFailure(ledger, this.#session, answer);
      return noteGreeting(ledger, this.#session, this.#connection.queue, answer) ? answer : undefined;
    });
  }

  async pump(greeting: Receipt): Promise<"idle" | "over"> {
    let unconfirmed: Sent | undefined;
    let batch = await this.#advance(undefined, 0);
    while (typeof batch !== "string") {
      const [{ sent, failure }, next] = await Promise.all([
        this.#send(batch, greeting),
        this.#advance(unconfirmed, batch.last),
      ]);
      if (failure !== undefined) {
        await this.#commit((ledger) => {
          confirmBatch(ledger, this.#session.sender, this.#connection.queue, sent);
          if (failure) noteFailure(ledger, this.#session, failure);
        });
        return "over";
      }
      unconfirmed = typeof next === "string" ? undefined : sent;
      batch = unconfirmed ? next : await this.#advance(sent, sent.last);
    }
    return batch;
  }

  #commit<T>(apply: (ledger: Ledger) => T): Promise<T> {
    const { tenantId, id: queueId } = this.#connection.queue;
    return this.#services.committer.commit({
      tenantId,
      queueId,
      weight: this.#session.sender.settings.batchSize,
      apply,
    });
  }

  async #advance(sent: Sent | undefined, after: number): Promise<Loaded | "idle" | "over"> {
    const { sender, lane } = this.#session;
    const { queue } = this.#connection;
    const next = await this.#commit((ledger) => {
      if (sent) confirmBatch(ledger, sender, queue, sent);
      return lane.windDown.aborted ? "over" : nextBatch(ledger, this.#session, queue, after);
    });
    return typeof next === "string" ? next : this.#load(next);
  }

  async #load(batch: Numbered): Promise<Loaded> {
    const { deliveries } = batch;
    const { enginePool, catalogs, clock } = this.#services;
    const { tenantId, manager } = this.#session.sender;
    const messages = await loadMessages(enginePool, deliveries);
    const parcels = deliveries.flatMap(({ data }, index): Parcel | [] => {
      const message = messages[index];
      const { transfer: number, destination, hops = 0, budget, expiresAt, acknowledge } = data;
      if (!message || !number || !destination) return [];
      const reportTo = isTraced(message)
        ? reportAddressOf(catalogs.cached(tenantId), manager, data.reportTo)
        : undefined;
      const ttlMs = expiresAt && Math.max(0, expiresAt - clock.now());
      return { number, message, destination, hops, budget, reportTo, ttlMs, acknowledge };
    });
    return { ...batch, parcels };
  }

  /** `failure` is undefined when all has arrived, and null when this process is stopping. */
  async #send(batch: Loaded, greeting: Receipt): Promise<{ sent: Sent; failure?: Failure | null }> {
    const sent = { ...batch, at: this.#services.clock.now(), receipt: greeting };
    for (;;) {
      const { last } = sent.receipt;
      const rest = batch.parcels
        .filter(({ number }) => number > last)
        .slice(0, this.#session.sender.settings.batchSize);
      if (rest.length === 0) return { sent };
      const answer = await this.#hand(rest);
      if (answer?.kind !== "receipt") return { sent, failure: answer ?? null };
      sent.receipt = answer;
      if (answer.busy || answer.last <= last) {
        const detail = answer.busy ?? "The receiver took nothing of a batch.";
        return { sent, failure: { kind: "failure", detail, busy: answer.busy !== undefined } };
      }
    }
  }

  /** Shutdown does not wait for an answer: the batch stays in doubt, and the next holder settles it. */
  async #hand(parcels: Parcel[]): Promise<Answer | undefined> {
    const { stopping } = this.#services;
    const { link, stream } = this.#connection;
    if (stopping.aborted) return undefined;
    const { promise: stopped, resolve } = Promise.withResolvers<undefined>();
    const giveUp = (): void => resolve(undefined);
    stopping.addEventListener("abort", giveUp);
    try {
      return await Promise.race([link({ stream, fromManager: this.#session.sender.manager, parcels }), stopped]);
    } finally {
      stopping.removeEventListener("abort", giveUp);
    }
  }
}

async function connect(services: CallHost, lane: Lane): Promise<(() => Promise<"idle" | "over">) | undefined> {
  const { tenantId, id } = lane;
  const opened = await services.committer.commit({
    tenantId,
    queueId: id,
    apply(ledger) {
      const catalog = ledger.catalog(tenantId);
      const sender = catalog.byId("channel", id);
      const session = sender && { lane, sender, partnerId: partnerOf(catalog, sender)?.id };
      const stream = session && openStream(ledger, session);
      const link = stream && linkOf(services, catalog, session.sender, stream.queue.id);
      return link && new Transfer(services, session, { ...stream, link });
    },
  });
  const greeting = await opened?.greet();
  return opened && greeting && (() => opened.pump(greeting));
}

/** Gives whether the lane was woken before it wound down. */
async function awaitWork(lane: Lane): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const leave = (): void => resolve(false);
  lane.onWake = () => resolve(true);
  lane.windDown.addEventListener("abort", leave);
  lane.noteIdle();
  const woken = !lane.windDown.aborted && (await promise);
  lane.noteBusy();
  lane.windDown.removeEventListener("abort", leave);
  return woken;
}

export function runSenderLanes(services: CallHost, lanes: Lanes): void {
  const { committer, activity } = services;
  const running = new Map<number, Lane>();
  committer.observe(({ id, laneWanted }) => {
    if (laneWanted) running.get(id)?.onWake(true);
  });
  lanes.handle("channel", async (lane) => {
    running.set(lane.id, lane);
    try {
      const pump = await activity.track(connect(services, lane));
      while (pump && (await activity.track(pump())) === "idle") {
        if (!committer.lastSeen(lane.id)?.laneWanted && !(await awaitWork(lane))) break;
      }
    } finally {
      running.delete(lane.id);
    }
  });
}
