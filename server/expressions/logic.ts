import type { Evaluation, Program } from "./evaluation.ts";
import { listed, notBoolean } from "./operators.ts";
import { Failure, isMap, keysOf, noOverload, type Result, type Value } from "./values.ts";
import { xmlLike } from "./xml-values.ts";

export function truthOf(result: Result, evaluation: Evaluation): boolean | Failure {
  if (typeof result === "boolean" || result instanceof Failure) return result;
  // Covers the message that is built when this is no boolean.
  evaluation.spend(20);
  const flag = xmlLike(result, true, evaluation);
  return typeof flag === "boolean" ? flag : notBoolean(flag);
}

/** An error outranks an absent field, so a broken rule is never mistaken for one that did not match. */
function worse(first: boolean | Failure, second: boolean | Failure): boolean | Failure {
  if (!(first instanceof Failure)) return second;
  return second instanceof Failure && first.kind === "absent" && second.kind === "error" ? second : first;
}

/** `||` is decided by true and `&&` by false, on either side, whatever the other side did. */
export function junction(decisive: boolean, left: Program, right: Program): Program {
  return (evaluation) => {
    const first = truthOf(left(evaluation), evaluation);
    if (first === decisive) return decisive;
    const second = truthOf(right(evaluation), evaluation);
    return second === decisive ? decisive : worse(first, second);
  };
}

export function choice(test: Program, ifTrue: Program, ifFalse: Program): Program {
  return (evaluation) => {
    const truth = truthOf(test(evaluation), evaluation);
    if (truth instanceof Failure) return truth;
    return truth ? ifTrue(evaluation) : ifFalse(evaluation);
  };
}

export interface Loop {
  name: string;
  range: Program;
  /** The place of the loop's variable in `Evaluation.items`. */
  slot: number;
  stepsPerItem: number;
  test: Program;
  value: Program;
}

export function comprehension(loop: Loop): Program {
  const run = loop.name === "exists" || loop.name === "all" ? quantify : collect;
  const counts = loop.name === "exists_one";
  return (evaluation) => {
    const range = loop.range(evaluation);
    if (range instanceof Failure) return range;
    const items = isMap(range) ? keysOf(range, evaluation) : listed(range, evaluation);
    if (!Array.isArray(items)) {
      evaluation.spend(20);
      return noOverload(loop.name, [range]);
    }
    const result = run(loop, items, evaluation);
    return counts && Array.isArray(result) ? result.length === 1 : result;
  };
}

function quantify({ name, slot, stepsPerItem, test }: Loop, items: Value[], evaluation: Evaluation): Result {
  const decisive = name === "exists";
  let outcome: boolean | Failure = !decisive;
  for (const item of items) {
    evaluation.spend(stepsPerItem);
    evaluation.items[slot] = item;
    const truth = truthOf(test(evaluation), evaluation);
    if (truth === decisive) return decisive;
    if (typeof truth !== "boolean") outcome = worse(outcome, truth);
  }
  return outcome;
}

function collect({ slot, stepsPerItem, test, value }: Loop, items: Value[], evaluation: Evaluation): Result {
  const collected: Value[] = [];
  for (const item of items) {
    evaluation.spend(stepsPerItem);
    evaluation.items[slot] = item;
    const truth = truthOf(test(evaluation), evaluation);
    if (truth === false) continue;
    const result = truth === true ? value(evaluation) : truth;
    if (result instanceof Failure) return result;
    collected.push(result);
  }
  return collected;
}
