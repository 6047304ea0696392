const RESERVATION_MS = 1000;
/** The items of batches are released up to about this many at once. */
const MOST_RELEASED = 5000;
/** The lanes ask once a second while they have parked deliveries, so this much silence means that there are none. */
const SILENCE_MS = 2000;

/** What this process knows of the deliveries that are parked for one endpoint. */
export class Backlog {
  /** Whether the lanes would want to hear of room. */
  listening = false;
  /** How many deliveries make one call, going by the latest. */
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

  /** The calls that were released and have not come yet. */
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
