import { describeError } from "./describe-error.ts";
import { Leases, type Settler } from "./leases.ts";
import { retryWaitMs } from "./retry-wait.ts";
import { SignalboxError } from "./signalbox-error.ts";
import type { Message, OnManager, ReceiveOptions } from "./types.ts";
import { nextTurn, pause } from "./waits.ts";

/** Returning acks the message, and throwing releases it. `lost` aborts if the lease ends meanwhile. */
export type Handler = (message: Message, lost: AbortSignal) => unknown;

export interface ConsumeOptions extends OnManager {
  /** How many messages are handled at once: 10 by default, 1,000 at most. */
  concurrency?: number;
  /** How soon the messages come back if this process dies. 30 by default. */
  leaseSeconds?: number;
  /** How long a message whose handler threw is held back. By default 1 second, doubling up to 5 minutes. */
  retryDelaySeconds?(message: Message): number;
  /** What the timeline and a dead letter say of a handler's failure. By default the error, as text. */
  releaseReason?(error: unknown, message: Message): string | undefined;
  /** Stops receiving. The loop ends once the handlers that are running have finished and are settled. */
  signal?: AbortSignal;
  /** Told of each failure that the loop survives. By default it is printed. */
  onError?(error: unknown, message?: Message): void;
}

interface Reader extends Settler {
  receive(queue: string, options: ReceiveOptions): Promise<Message[]>;
}

const WAIT_SECONDS = 20;

/** A fault in one of the caller's callbacks must neither keep a message leased nor end the process. */
function safely<T>(callback: () => T): T | undefined {
  try {
    return callback();
  } catch (error) {
    console.error(error);
    return undefined;
  }
}

export async function consume(client: Reader, queue: string, handler: Handler, options: ConsumeOptions): Promise<void> {
  const { manager, signal, concurrency = 10, leaseSeconds = 30, releaseReason = describeError } = options;
  const { onError = (error: unknown): void => console.error(error) } = options;
  const { retryDelaySeconds = ({ backoutCount }: Message): number => Math.min(2 ** backoutCount, 300) } = options;
  const leases = new Leases(client, queue, { manager, leaseSeconds, onError });
  let running = 0;
  let onFinish = (): void => undefined;
  const oneFinished = (): Promise<void> => new Promise((resolve) => (onFinish = resolve));

  async function handle(message: Message): Promise<void> {
    running++;
    try {
      await handler(message, leases.hold(message.receipt));
      await leases.ack(message.receipt);
    } catch (error) {
      safely(() => onError(error, message));
      const delaySeconds = safely(() => retryDelaySeconds(message)) ?? 1;
      await leases.release(
        message.receipt,
        delaySeconds,
        safely(() => releaseReason(error, message)),
      );
    } finally {
      running--;
      onFinish();
    }
  }

  try {
    for (let failures = 0; !signal?.aborted; ) {
      try {
        const wanted = { manager, max: concurrency - running, waitSeconds: WAIT_SECONDS, leaseSeconds, signal };
        for (const message of await client.receive(queue, wanted)) void handle(message);
        failures = 0;
      } catch (error) {
        if (signal?.aborted || (error instanceof SignalboxError && error.code === "closed")) break;
        if (!(error instanceof SignalboxError && (error.transient || error.code === "receive_inhibited"))) throw error;
        onError(error);
        await pause(retryWaitMs(error, ++failures), signal);
      }
      // One ack ends many handlers at once. Waiting for the next turn lets one receive replace them all.
      if (running === concurrency) await oneFinished().then(() => nextTurn());
    }
  } finally {
    while (running > 0) await oneFinished();
    leases.close();
  }
}
