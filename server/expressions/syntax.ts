import { parse, unparse } from "@bufbuild/cel";
import { z } from "zod";
import { Refusal } from "../platform/errors.ts";

const maxLength = 4096;
const maxBrackets = 32;

export type Node = ReturnType<typeof parse>["expr"];

/** Where an expression stands in the caller's input. */
export interface Origin {
  field: string;
  offset: number;
}

export function invalidExpression(message: string, { field, offset }: Origin, within = 0): Refusal {
  return new Refusal("invalid_expression", message, { field, offset: offset + within });
}

/** Comments, raw strings, strings and brackets: enough of CEL's grammar to pair brackets without parsing. */
const tokens =
  /\/\/.*|[rR][bB]?("""|'''|"|')[\s\S]*?\1|("""|'''|"|')(?:\\[\s\S]|[^\\])*?\2|(?<open>[([{])|(?<close>[)\]}])/g;

/** The offset of the first `}` that closes nothing, or -1. */
export function findClosingBrace(source: string): number {
  let depth = 0;
  for (const { 0: token, index } of source.slice(0, maxLength + 1).matchAll(tokens)) {
    if (token === "{") depth++;
    if (token === "}" && --depth < 0) return index;
  }
  return -1;
}

const ParseFailure = z.object({ location: z.object({ start: z.object({ offset: z.number() }) }) });

const slips: [RegExp, string][] = [
  [/^=(?!=)/, "Compare with =="],
  [/^[“”‘’]/, "Use straight quotes"],
  [/^["']/, "Check that each string is closed, and write a backslash as \\\\"],
  [/^(and\b|&)/i, "Write && for and"],
  [/^(or\b|\|)/i, "Write || for or"],
  [/^\.?@/, 'Read an attribute as element["@name"]'],
];

export class Syntax {
  readonly root: Node;
  readonly #parsed: ReturnType<typeof parse>;
  readonly #origin: Origin;

  constructor(source: string, origin: Origin) {
    this.#origin = origin;
    checkLimits(source, origin);
    try {
      this.#parsed = parse(`${source}\n`);
    } catch (error) {
      const offset = Math.min(source.length, ParseFailure.safeParse(error).data?.location.start.offset ?? 0);
      const rest = source.slice(offset).trim();
      const advice = slips.find(([slip]) => slip.test(rest))?.[1];
      const cause = rest ? `Syntax error at "${rest.slice(0, 20)}"` : "The expression ends too soon";
      throw invalidExpression(advice ? `${cause}. ${advice}` : cause, origin, offset);
    }
    this.root = this.#parsed.expr;
  }

  /** The parser expands `has`, `exists` and the like; this gives back the call as it was written. */
  written(node: Node): Node["exprKind"] {
    return (this.#parsed.sourceInfo?.macroCalls[String(node.id)] ?? node).exprKind;
  }

  textOf(node: Node): string {
    return unparse({ ...this.#parsed, expr: node });
  }

  refuse(node: Node, message: string): Refusal {
    return invalidExpression(message, this.#origin, this.#parsed.sourceInfo?.positions[String(node.id)]);
  }
}

function checkLimits(source: string, origin: Origin): void {
  if (source.trim() === "") throw invalidExpression("The expression is empty", origin);
  if (source.length > maxLength) {
    throw invalidExpression(`An expression can have at most ${maxLength} characters`, origin, maxLength);
  }
  let depth = 0;
  for (const { groups, index } of source.matchAll(tokens)) {
    if (groups?.close) depth--;
    if (groups?.open && ++depth > maxBrackets) {
      throw invalidExpression(`Brackets can be nested at most ${maxBrackets} deep`, origin, index);
    }
  }
}
