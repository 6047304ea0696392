import type { Catalog } from "../../catalog/catalog.ts";
import type { Endpoint } from "../../catalog/webhook-of.ts";
import { switchOff } from "../topics/switch-off.ts";
import { Alarm } from "./alarm.ts";
import type { AttemptLog } from "./attempt-log.ts";
import { Backlog } from "./backlog.ts";
import { type Breakers, type OpenBreaker, sharesBreaker } from "./breakers.ts";
import { type CallHost, callEndpoint } from "./call-endpoint.ts";
import { Limits, type Pools } from "./limits.ts";
import { FailureStreak, mayBlameContent, requestedWaitMs, showsOutage } from "./outage.ts";
import type { Attempt, CallResult, Outcome, WaitCause, WebhookCall } from "./outcome.ts";
import { pauseGoneEndpoint } from "./pause-gone-endpoint.ts";
import { WaitingCalls } from "./waiting-calls.ts";

export interface GateServices {
  host: CallHost;
  breakers: Breakers;
  attempts: AttemptLog;
  announce(endpointId: number): void;
  offerRoom(tenantId: number, endpointId: number): void;
  /** Forgets a gate that has nothing under way and has learnt nothing worth keeping. */
  drop(gate: Gate): void;
}

/** A call waits in memory for a second at most, and no endpoint takes this many calls in a second. */
const MOST_WAITING = 10_000;
/**
 * Once this many of a subscription's calls wait in memory, more may wait only if its measured pace can take them. They
 * would otherwise fill the lane that it shares with the topic's other subscriptions.
 */
const WAITING_ON_TRUST = 32;

/** Decides, for one endpoint in this process, which calls go now, which wait in memory and which are parked. */
export class Gate {
  readonly limits: Limits;
  readonly #services: GateServices;
  readonly #catalog: Catalog;
  readonly #waiting: WaitingCalls;
  readonly #backlog = new Backlog();
  readonly #probeAlarm: Alarm;
  readonly #failing = new FailureStreak();
  #endpoint: Endpoint;
  #pausing: Promise<void> | undefined;
  #probing = false;
  #stopped = false;
  /** Calls have had to wait at this gate, so what it has learnt of the endpoint's pace is worth keeping. */
  #wasBusy = false;

  constructor(services: GateServices, endpoint: Endpoint, pools: Pools) {
    const { host } = services;
    this.#services = services;
    this.#catalog = host.catalogs.cached(endpoint.tenantId);
    this.#endpoint = endpoint;
    this.limits = new Limits(host, this.#catalog, pools, this);
    this.#waiting = new WaitingCalls(host, () => this.#backlog.congest(host.clock.now()));
    this.#probeAlarm = new Alarm(host.clock, () => this.review());
    if (this.#breaker) this.limits.pace.restart(host.clock.now());
  }

  /** The endpoint as it now is. */
  get endpoint(): Endpoint {
    const latest = this.#catalog.endpoint(this.#endpoint.id);
    if (latest && latest !== this.#endpoint) this.#adopt(latest);
    return this.#endpoint;
  }

  get inFlight(): number {
    return this.limits.inFlight;
  }

  get demand(): number {
    return this.limits.inFlight + this.#waiting.length;
  }

  get #breaker(): OpenBreaker | undefined {
    return this.#services.breakers.find(this.#endpoint);
  }

  send(call: WebhookCall): Outcome | Promise<Outcome> {
    const now = this.#services.host.clock.now();
    if (call.resumed) this.#backlog.arrive();
    this.#backlog.perCall = call.batch?.max ?? 1;
    const refusal = this.#refusal();
    const waiting = this.#waiting.length;
    if (refusal && !(waiting === 0 && this.#probeDue(now))) return refusal;
    // Webhooks that hang take turns for a few calls. The unparker gives out those turns, so a new call is parked first.
    if (!call.resumed && this.limits.hangs) return this.#park("limit");
    if (waiting === 0 && this.limits.allow(1, now)) return this.#start(call);
    this.#wasBusy = true;
    const doubtful = this.#backlog.congested(now) || (this.#endpoint.subscription && waiting >= WAITING_ON_TRUST);
    const hopeless = doubtful && waiting >= this.limits.pace.finishedPerSecond(now) / 2;
    if (!call.resumed && (hopeless || waiting >= MOST_WAITING)) return this.#park("limit");
    return this.#waiting.add(call, now);
  }

  reserve(): number {
    const now = this.#services.host.clock.now();
    const room = Math.max(0, this.#capacity(now) - this.demand - this.#backlog.expected(now));
    const deliveries = this.#backlog.reserve(room, now);
    if (room > 0) this.limits.expect(now);
    return this.#breaker ? room : deliveries;
  }

  startNext(): boolean {
    const waiting = this.#waiting.length;
    if (waiting === 0) return false;
    const now = this.#services.host.clock.now();
    const refusal = this.#refusal();
    if (refusal && !(waiting === 1 && this.#probeDue(now))) {
      this.#waiting.sendBack(refusal);
      return false;
    }
    const next = this.limits.allow(waiting, now) ? this.#waiting.take() : undefined;
    next?.settle(this.#start(next.call));
    return next !== undefined;
  }

  pump(): void {
    while (this.startNext());
    if (!this.#backlog.listening) return;
    const now = this.#services.host.clock.now();
    const capacity = this.#capacity(now);
    // Room is offered only once half of the capacity is free, so that parked deliveries are released in batches.
    if (capacity === 0 || this.demand + this.#backlog.expected(now) > capacity / 2) return;
    this.#backlog.listening = false;
    this.#services.offerRoom(this.#endpoint.tenantId, this.#endpoint.id);
  }

  /** Acts on a change of the endpoint's settings or breaker. */
  review(): void {
    const { host } = this.#services;
    const breaker = this.#breaker;
    if (breaker) {
      this.#failing.clear();
      this.#backlog.cancelReservations();
      this.limits.pace.restart(host.clock.now());
    }
    if (breaker && breaker.probeAt > host.clock.now() && !this.#stopped) this.#probeAlarm.set(breaker.probeAt);
    this.pump();
  }

  announce(): void {
    this.#services.announce(this.#endpoint.id);
  }

  /** Sends the waiting calls back to be parked. Calls that are under way finish. */
  stop(): Promise<void> {
    this.#stopped = true;
    this.#probeAlarm.clear();
    this.pump();
    return this.limits.stop();
  }

  #adopt(endpoint: Endpoint): void {
    if (!sharesBreaker(endpoint, this.#endpoint)) {
      const breaker = this.#breaker;
      this.limits.hangs = false;
      this.#failing.clear();
      if (breaker) void this.#services.breakers.close(endpoint.id, breaker.key);
    }
    this.#endpoint = endpoint;
    this.#backlog.cancelReservations();
  }

  #park(cause: WaitCause, attempt?: Attempt): Outcome {
    this.#backlog.listening = true;
    return { kind: "waiting", cause, attempt };
  }

  #shut(): WaitCause | undefined {
    if (this.endpoint.settings.paused || this.#pausing) return "paused";
    return this.#stopped ? "limit" : undefined;
  }

  /** What every call is told while the endpoint takes none. */
  #refusal(): Outcome | undefined {
    const { deleted, name } = this.endpoint;
    if (deleted) {
      const detail = `The endpoint "${name}" has been deleted.`;
      return {
        kind: "failed",
        attempt: { at: this.#services.host.clock.now(), ms: 0, cause: "deleted", detail, url: "" },
      };
    }
    const cause = this.#shut() ?? (this.#breaker && "breaker");
    return cause && this.#park(cause);
  }

  #probeDue(now: number): boolean {
    return !this.#probing && !this.#shut() && !this.#endpoint.deleted && now >= (this.#breaker?.probeAt ?? now + 1);
  }

  #capacity(now: number): number {
    if (this.endpoint.deleted) return this.limits.capacity(now);
    if (this.#shut() || this.limits.crowdedOut(now)) return 0;
    return this.#breaker ? Number(this.#probeDue(now)) : this.limits.capacity(now);
  }

  #start(call: WebhookCall): Promise<Outcome> {
    const breaker = this.#breaker;
    // A batch of several is never the probe, since one bad item would fail it and keep the breaker open.
    if (breaker && call.batch && call.batch.size > 1) return Promise.resolve(this.#park("breaker"));
    this.limits.take();
    return breaker ? this.#probe(call, breaker) : this.#call(call, false);
  }

  /** A failed probe costs its message an attempt. Otherwise a message that always fails would keep the breaker open. */
  async #probe(call: WebhookCall, breaker: OpenBreaker): Promise<Outcome> {
    const { breakers, host } = this.#services;
    this.#probing = true;
    try {
      const claimed = await breakers.claimProbe(breaker, this.#endpoint.settings.timeoutSeconds * 1000);
      if (!claimed || this.endpoint.deleted) {
        this.limits.release();
        return this.#park("breaker");
      }
      const outcome = await this.#call(call, true);
      if (outcome.kind === "failed" && (showsOutage(outcome.attempt) || requestedWaitMs(outcome) !== undefined))
        await breakers.failProbe(breaker, outcome);
      else await breakers.close(breaker.endpointId, breaker.key);
      return outcome;
    } finally {
      this.#probing = false;
      // If the probe is still due, claiming it failed. It is not retried at once: the lanes ask again in a second.
      if (!this.#probeDue(host.clock.now())) this.review();
    }
  }

  async #call(call: WebhookCall, isProbe: boolean): Promise<Outcome> {
    const endpoint = this.#endpoint;
    let result: CallResult | undefined;
    try {
      result = await callEndpoint(this.#services.host, endpoint, call);
      this.#services.attempts.record(endpoint, call.messageId, result);
      const toldToWait = !isProbe && requestedWaitMs(result) !== undefined;
      if (sharesBreaker(endpoint, this.#endpoint) && (toldToWait || this.#endsInOutage(call, result))) {
        this.#services.breakers.open(endpoint, result);
        this.review();
      }
      if (toldToWait) return this.#park("breaker", result.attempt);
      return result.attempt.status === 410 ? this.#pause(endpoint, result) : result;
    } finally {
      this.limits.release(result?.attempt);
      this.pump();
      if (endpoint.subscription && result?.kind === "delivered" && this.#isBlank()) this.#services.drop(this);
    }
  }

  /** Whether the gate can be forgotten. There can be a hundred thousand subscriptions, and most are seldom called. */
  #isBlank(): boolean {
    return !this.#wasBusy && !this.#backlog.listening && !this.#probing && this.#failing.empty && this.limits.blank;
  }

  /** Counts a call, and says whether the breaker should now open. */
  #endsInOutage({ messageId, suspect }: WebhookCall, { attempt }: CallResult): boolean {
    if (this.#breaker) return false;
    const down = showsOutage(attempt);
    this.limits.pace.record(attempt, !down);
    if (!down) this.#failing.clear();
    return down && !(suspect && mayBlameContent(attempt)) && this.#failing.add(messageId, attempt);
  }

  async #pause(endpoint: Endpoint, { attempt }: CallResult): Promise<Outcome> {
    if (!this.endpoint.settings.paused) {
      const [{ host }, { subscription }] = [this.#services, endpoint];
      this.#pausing ??= (
        subscription ? switchOff(host, subscription, "gone") : pauseGoneEndpoint(host, endpoint)
      ).finally(() => {
        this.#pausing = undefined;
      });
    }
    this.#backlog.listening = true;
    await this.#pausing;
    return { kind: "waiting", cause: "paused", attempt };
  }
}
