import type { Definition } from "../../catalog/kinds.ts";
import type { Facts } from "./facts.ts";
import type { Condition } from "./states.ts";

export function sourceConditions(_facts: Facts, { sealed }: Definition<"source">): Condition[] {
  if (!sealed)
    return [{ state: "needsSecret", summary: "It refuses every request until it has its provider's secret." }];
  return [{ state: "untried", summary: "It has had no request lately." }];
}
