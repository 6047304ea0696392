const RESERVATION_MS = 1000;
/** When deliveries go in batches, at most about this many are released from parking at once. */
const MOST_RELEASED = 5000;
/**
 * Lanes ask for room once a second while they have parked deliveries. After this long with no request, none are left.
 */
const SILENCE_MS = 2000;

/** What this process knows of the deliveries that are parked for one endpoint. */
export class Backlog {
  /** Whether deliveries may be parked, so that the lanes should be told when the endpoint has room. */
  listening = false;
  /** How many deliveries share one call, going by the latest call's batch size limit. */
  perCall = 1;
  #congestedUntil = 0;
  /** Oldest first. */
  #reservations: { left: number; until: number }[] = [];

  congested(now: number): boolean {
    return now < this.#congestedUntil;
  }

  congest(now: number): void {
    this.listening = true;
    this.#congestedUntil = now + SILENCE_MS;
  }

  /** How many calls have room reserved, because their deliveries were released, and have yet to arrive. */
  expected(now: number): number {
    while (this.#reservations[0] && this.#reservations[0].until <= now) this.#reservations.shift();
    return this.#reservations.reduce((sum, { left }) => sum + left, 0);
  }

  /** Keeps room for up to `room` calls, and gives the number of deliveries to release for them. */
  reserve(room: number, now: number): number {
    const count = Math.min(room, Math.ceil(MOST_RELEASED / this.perCall));
    this.listening = true;
    if (this.congested(now)) this.congest(now);
    if (count > 0) this.#reservations.push({ left: count, until: now + RESERVATION_MS });
    return count * this.perCall;
  }

  arrive(): void {
    const oldest = this.#reservations[0];
    if (oldest && --oldest.left === 0) this.#reservations.shift();
  }

  cancelReservations(): void {
    this.#reservations = [];
  }
}
