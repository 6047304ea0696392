import { openConnections } from "./connections.ts";
import type { Connections, HttpResponse } from "./http.ts";
import { type ClientProblem, SignalboxError } from "./signalbox-error.ts";

export interface Connection {
  url: string;
  token: string;
}

/** Longer than the slowest change of settings. */
const ANSWER_TIMEOUT_MS = 150_000;

interface Limits {
  signal?: AbortSignal;
  timeoutMs?: number;
}

type Failure = Partial<ClientProblem> & { error?: { data?: { problem?: ClientProblem } } };

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** JSON over pooled connections. */
export class Transport {
  readonly #url: string;
  readonly #prefix: string;
  readonly #connections: Connections;
  #underWay = 0;
  #closed: Promise<void> | undefined;
  #onIdle: (() => void) | undefined;

  constructor({ url, token }: Connection) {
    const base = URL.canParse(url) ? new URL(url) : undefined;
    if (!base || !/^https?:$/.test(base.protocol)) throw new TypeError(`"${url}" is not an http or https URL.`);
    if (!/^[\x21-\x7e]+$/.test(token)) throw new TypeError("The API token is empty, or holds a space or a line break.");
    this.#prefix = base.pathname.replace(/\/+$/, "");
    this.#url = base.origin + this.#prefix;
    this.#connections = openConnections(base, { authorization: `Bearer ${token}`, "content-type": "application/json" });
  }

  async request<Answer>(method: string, path: string, body?: string, limits: Limits = {}): Promise<Answer> {
    const { signal, timeoutMs = ANSWER_TIMEOUT_MS } = limits;
    if (this.#closed) throw new SignalboxError({ code: "closed", status: 0, detail: "This client has been closed." });
    let response: HttpResponse;
    this.#underWay++;
    try {
      signal?.throwIfAborted();
      response = await this.#connections.send({ method, path: this.#prefix + path, body, signal, timeoutMs });
    } catch (error) {
      signal?.throwIfAborted();
      const cause = error as Error & { code?: string };
      const detail = `Signalbox at ${this.#url} cannot be reached: ${cause.message || cause.code}`;
      throw new SignalboxError({ code: "unreachable", status: 0, detail }, cause);
    } finally {
      if (--this.#underWay === 0) this.#onIdle?.();
    }
    const { status, retryAfter, text } = response;
    const answer = parsed(text);
    if (status < 300 && answer !== undefined) return answer as Answer;
    const problem = (answer as Failure | undefined)?.error?.data?.problem ?? (answer as Failure | undefined);
    if (problem?.code && problem.detail) throw new SignalboxError(problem as ClientProblem);
    throw new SignalboxError({
      code: "unexpected_answer",
      status,
      detail: `${this.#url} answered ${status}, but not as Signalbox does. Check the URL, and any proxy in between.`,
      retryAfterSeconds: Number(retryAfter) || undefined,
    });
  }

  /** Refuses new requests, and lets those under way finish. */
  close(): Promise<void> {
    this.#closed ??= new Promise<void>((resolve) => {
      this.#onIdle = resolve;
      if (this.#underWay === 0) resolve();
    }).then(() => this.#connections.close());
    return this.#closed;
  }
}

export type Section = "queues" | "topics";

export function queuePath(queue: string, verb: string, manager?: string, section: Section = "queues"): string {
  const path = `/v1/${section}/${encodeURIComponent(queue)}/${verb}`;
  return manager === undefined ? path : `${path}?manager=${encodeURIComponent(manager)}`;
}
