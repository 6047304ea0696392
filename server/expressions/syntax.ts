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
  [/[“”‘’]/, "Use straight quotes"],
  [/["']/, "Close this string"],
  [/(?<![=!<>])=(?!=)|===|<>/, "Compare with == or !="],
  [/\band\b|(?<!&)&(?!&)/i, "Write && for and"],
  [/\bor\b|(?<!\|)\|(?!\|)/i, "Write || for or"],
  [/@/, 'Read an attribute as element["@name"]'],
  [/`/, 'Read a field with an unusual name as json["the-name"]'],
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
      throw syntaxError(source, ParseFailure.safeParse(error).data?.location.start.offset ?? 0, origin);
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

/** The parser tells only where the last whole expression ended, so the usual slips are looked for from there on. */
function syntaxError(source: string, parsedUpTo: number, origin: Origin): Refusal {
  const rest = source.slice(parsedUpTo);
  const code = rest.replace(tokens, (token) => (token.length > 1 ? " ".repeat(token.length) : token));
  const slip = slips.find(([pattern]) => pattern.test(code));
  const skipped = slip ? code.search(slip[0]) : (/^[\s=!<>&|+*/%.-]*$|^\s*/.exec(rest)?.[0].length ?? 0);
  const found = rest.slice(skipped, skipped + 20);
  const advice = slip?.[1] ?? (rest.includes("\\") ? 'In a string write a backslash twice, or use r"…"' : "");
  const cause = found ? `Syntax error at "${found}"` : "The expression ends too soon";
  return invalidExpression(advice ? `${cause}. ${advice}` : cause, origin, parsedUpTo + skipped);
}
