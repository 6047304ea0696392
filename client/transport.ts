import { Pool } from "undici";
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
  readonly #pool: Pool;
  readonly #headers: Record<string, string>;

  constructor({ url, token }: Connection) {
    const base = URL.parse(url);
    if (!base || !/^https?:$/.test(base.protocol)) throw new TypeError(`"${url}" is not an http or https URL.`);
    if (!/^[\x21-\x7e]+$/.test(token)) throw new TypeError("The API token is empty, or holds a space or a line break.");
    this.#prefix = base.pathname.replace(/\/+$/, "");
    this.#url = base.origin + this.#prefix;
    this.#pool = new Pool(base.origin, { headersTimeout: ANSWER_TIMEOUT_MS, bodyTimeout: ANSWER_TIMEOUT_MS });
    this.#headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  }

  async request<Answer>(method: string, path: string, body?: string, limits: Limits = {}): Promise<Answer> {
    const { signal, timeoutMs: headersTimeout } = limits;
    let status: number;
    let retryAfter: unknown;
    let answer: unknown;
    try {
      const headers = this.#headers;
      const response = await this.#pool.request({
        method,
        path: this.#prefix + path,
        headers,
        body,
        signal,
        headersTimeout,
      });
      status = response.statusCode;
      retryAfter = response.headers["retry-after"];
      answer = parsed(await response.body.text());
    } catch (error) {
      signal?.throwIfAborted();
      const cause = error as NodeJS.ErrnoException;
      const detail = `Signalbox at ${this.#url} cannot be reached: ${cause.message || cause.code}`;
      throw new SignalboxError({ code: "unreachable", status: 0, detail }, cause);
    }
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

  close(): Promise<void> {
    return this.#pool.close();
  }
}

export type Section = "queues" | "topics";

export function queuePath(queue: string, verb: string, manager?: string, section: Section = "queues"): string {
  const path = `/v1/${section}/${encodeURIComponent(queue)}/${verb}`;
  return manager === undefined ? path : `${path}?manager=${encodeURIComponent(manager)}`;
}
