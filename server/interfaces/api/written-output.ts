import { randomUUID } from "node:crypto";
import type { z } from "zod";
import { SMALL_BYTES } from "../../platform/room.ts";

/** Stands in a procedure's output for JSON that is written already, which the route puts in its place. */
export class WrittenOutput {
  readonly json: Blob;
  /** Random, so that nothing else in the answer can be mistaken for it. */
  readonly #mark = randomUUID();

  constructor(json: Blob) {
    this.json = json;
  }

  toJSON(): string {
    return this.#mark;
  }
}

/** For the output of a procedure that answers with `outputFrom`. */
export function mayBeWritten<Schema extends z.ZodType>(schema: Schema): Schema {
  const parse = (output: unknown): unknown => (output instanceof WrittenOutput ? output : schema.parse(output));
  return Object.defineProperty(schema.clone(), "parse", { value: parse });
}

/** The output that the JSON spells. If it is large, the connection carries it as it is, without its being read. */
export async function outputFrom<Output>(
  { carry }: { carry?(output: WrittenOutput): void },
  json: Blob,
): Promise<Output> {
  if (!carry || json.size <= SMALL_BYTES) return JSON.parse(await json.text());
  const output = new WrittenOutput(json);
  carry(output);
  return output as Output;
}
