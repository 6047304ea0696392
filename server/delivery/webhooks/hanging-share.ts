/** Subscriptions whose last call hung may together use this share of the tenant's calls in flight. */
const SHARE = 1 / 4;

/** Keeps webhooks that are known to hang, however many there are, from taking the calls that the others need. */
export class HangingShare {
  used = 0;
  #second = 0;
  /** The parked calls that were released in this second, and may not have come yet. */
  #expected = 0;

  hasRoom(quota: number, now: number): boolean {
    return this.used + (this.#second === Math.floor(now / 1000) ? this.#expected : 0) < Math.ceil(quota * SHARE);
  }

  expect(now: number): void {
    const second = Math.floor(now / 1000);
    this.#expected = second === this.#second ? this.#expected + 1 : 1;
    this.#second = second;
  }
}
