/** A step is about the work of one operator on two numbers. */
const baseSteps = 2_000_000;
/** The densest list, `[1,1,…]`, has an item every 2 bytes, which leaves a pass over it nearly 5 steps an item. */
const stepsPerBodyByte = 2;
/** Native string operations get through about this many characters in the time of one step. */
const charactersPerStep = 8;

/** Thrown, unlike other failures, so that `||` and `exists` cannot absorb it and carry on. */
export class LimitExceeded extends Error {}

/** Counts work, never time, so a message gets the same verdict on every machine and in every explanation. */
export class Budget {
  private readonly steps: number;
  spent = 0;

  constructor(bodySize: number) {
    this.steps = baseSteps + stepsPerBodyByte * bodySize;
  }

  spend(steps: number): void {
    this.spent += steps;
    if (this.spent > this.steps) {
      throw new LimitExceeded(
        `Evaluation went over its budget of ${this.steps.toLocaleString("en")} steps. Avoid a loop inside a loop, and repeated passes over a large body.`,
      );
    }
  }

  spendOnText(characters: number): void {
    this.spend(Math.ceil(characters / charactersPerStep));
  }
}
