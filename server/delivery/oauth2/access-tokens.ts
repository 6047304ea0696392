import type { Platform } from "../../platform/platform.ts";
import type { TokenAnswer } from "./request-token.ts";

export interface AccessToken {
  kind: "token";
  value: string;
  /** After this time, a call starts fetching the next token in the background, and still uses this one. */
  renewAt: number;
  /** A little before the token expires, so that it is still valid when the call arrives. */
  usableUntil: number;
  /** Before this time, a 401 is not blamed on the token, and so causes no new one to be fetched. */
  trustedUntil: number;
}

type TokenResult = AccessToken | Exclude<TokenAnswer, { kind: "token" }>;

/** For a token whose server does not say how long it lasts. */
const ASSUMED_LIFETIME_SECONDS = 600;
const LONGEST_RENEWAL_LEAD_MS = 5 * 60_000;
const LONGEST_MARGIN_MS = 10_000;
/**
 * The pause between token requests that are unlikely to help: after a failed renewal, and while a receiver refuses new
 * tokens too.
 */
const PAUSE_MS = 10_000;

/** The token that all of this process's calls to one revision of an endpoint share. It is only ever in memory. */
export class AccessTokens {
  readonly #platform: Pick<Platform, "clock" | "activity">;
  readonly #request: () => Promise<TokenAnswer>;
  #token: AccessToken | undefined;
  #fetching: Promise<TokenResult> | undefined;
  #lastRefused = false;

  constructor(platform: Pick<Platform, "clock" | "activity">, request: () => Promise<TokenAnswer>) {
    this.#platform = platform;
    this.#request = request;
  }

  get(): TokenResult | Promise<TokenResult> {
    const [token, now] = [this.#token, this.#platform.clock.now()];
    if (!token || now >= token.usableUntil) return this.#fetch();
    if (now >= token.renewAt) {
      token.renewAt = now + PAUSE_MS;
      void this.#fetch();
    }
    return token;
  }

  /** The receiver answered 401. Says whether another token is worth a try. */
  refused(token: AccessToken): boolean {
    if (this.#platform.clock.now() < token.trustedUntil) return false;
    if (token === this.#token) {
      this.#token = undefined;
      this.#lastRefused = true;
    }
    return true;
  }

  /** The receiver has accepted the token, so a later 401 means that it has been revoked. */
  accepted(token: AccessToken): void {
    token.trustedUntil = 0;
  }

  #fetch(): Promise<TokenResult> {
    this.#fetching ??= this.#platform.activity.track(this.#fetchNew()).finally(() => {
      this.#fetching = undefined;
    });
    return this.#fetching;
  }

  async #fetchNew(): Promise<TokenResult> {
    const { clock } = this.#platform;
    const askedAt = clock.now();
    const answer = await this.#request();
    if (answer.kind === "failed") return answer;
    const lifetime = (answer.lifetimeSeconds ?? ASSUMED_LIFETIME_SECONDS) * 1000;
    this.#token = {
      kind: "token",
      value: answer.value,
      renewAt: askedAt + lifetime - Math.min(lifetime / 5, LONGEST_RENEWAL_LEAD_MS),
      usableUntil: askedAt + lifetime - Math.min(lifetime / 10, LONGEST_MARGIN_MS),
      trustedUntil: this.#lastRefused ? clock.now() + PAUSE_MS : 0,
    };
    this.#lastRefused = false;
    return this.#token;
  }
}
