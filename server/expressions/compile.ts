import { celUint } from "@bufbuild/cel";
import { distance } from "fastest-levenshtein";
import { evaluateAll, mapLiteral, memberOf } from "./collections.ts";
import { type Evaluation, type Program, variableReaders } from "./evaluation.ts";
import { findFunction, matchesConstant } from "./functions.ts";
import { refuseInvalidText } from "./invalid-text.ts";
import { choice, comprehension, junction } from "./logic.ts";
import { type Operator, operators } from "./operators.ts";
import { compileRegex } from "./regex.ts";
import type { Operation } from "./standard-library.ts";
import { type Node, type Origin, Syntax } from "./syntax.ts";
import { Failure, TypeName, type Value } from "./values.ts";
import { functions, variables } from "./vocabulary.ts";

const maxDepth = 250;
const stepsPerFailure = 20;
/** An inner loop over the message, not over the outer item, is quadratic. At a higher price it is stopped sooner. */
const quadraticSurcharge = 4;
const loopNames = new Set(["exists", "all", "exists_one", "filter", "map"]);
const bodyFormats = new Set(["json", "xml", "form"]);
const typeNames = new Set(["bool", "bytes", "double", "int", "list", "map", "null_type", "string", "type", "uint"]);
const nullable = new Set<string>(variables.filter(({ type }) => type.endsWith("null")).map(({ name }) => name));

/** Told the value of each field, variable and function call as it is evaluated. */
export type Watcher = (expression: string, value: Value) => void;

/**
 * Turns the library's syntax tree into closures over plain JavaScript values. Its own interpreter has no place to
 * count work, and wraps every list and map that it touches.
 */
export function compileExpression(source: string, origin: Origin, watcher?: Watcher): Program {
  const syntax = new Syntax(source, origin);
  return new Compiler(syntax, watcher).compile(syntax.root);
}

class Compiler {
  readonly #syntax: Syntax;
  readonly #watcher: Watcher | undefined;
  readonly #loopVariables: string[] = [];
  #depth = 0;
  /** Operations compiled so far, by which a loop's body is priced. */
  #steps = 0;
  #messageReads = 0;

  constructor(syntax: Syntax, watcher: Watcher | undefined) {
    this.#syntax = syntax;
    this.#watcher = watcher;
  }

  /** `use` says what becomes of the value: it is read, only tested or looped over, or only a step of a longer path. */
  compile(node: Node | undefined, use: "read" | "opened" | "step" = "read"): Program {
    if (!node) throw this.#syntax.refuse(this.#syntax.root, "The expression is incomplete");
    if (this.#depth++ > maxDepth) {
      throw this.#syntax.refuse(node, `An expression can chain at most ${maxDepth} operations`);
    }
    if (node.exprKind.case !== "constExpr" && node.exprKind.case !== "identExpr") this.#steps++;
    const translated = this.#translate(node);
    const checked = use === "read" && this.#mayBeOfBody(node);
    const program = checked ? refuseInvalidText(translated, this.#syntax.textOf(node)) : translated;
    this.#depth--;
    const watcher = this.#watcher;
    if (!watcher || use === "step" || !this.#isWorthShowing(node)) return program;
    const expression = this.#syntax.textOf(node);
    return (evaluation) => {
      const value = program(evaluation);
      if (!(value instanceof Failure)) watcher(expression, value);
      return value;
    };
  }

  /** Whether the node is a path that begins at the parsed body, or at a loop's item. */
  #mayBeOfBody(node: Node | undefined): boolean {
    const kind = node && this.#syntax.written(node);
    if (kind?.case === "selectExpr") return this.#mayBeOfBody(kind.value.operand);
    if (kind?.case === "callExpr") return kind.value.function === "_[_]" && this.#mayBeOfBody(kind.value.args[0]);
    return (
      kind?.case === "identExpr" && (bodyFormats.has(kind.value.name) || this.#loopVariables.includes(kind.value.name))
    );
  }

  #isWorthShowing(node: Node): boolean {
    const kind = this.#syntax.written(node);
    if (kind.case === "identExpr") return !typeNames.has(kind.value.name);
    if (kind.case === "callExpr") return node !== this.#syntax.root && /^[a-z]|^_[[*/%+-]/.test(kind.value.function);
    return kind.case === "selectExpr";
  }

  #translate(node: Node): Program {
    const kind = this.#syntax.written(node);
    switch (kind.case) {
      case "constExpr": {
        const value = constantOf(node) ?? null;
        return () => value;
      }
      case "identExpr":
        return this.#variable(node, kind.value.name);
      case "selectExpr":
        return this.#member(node, kind.value.operand, kind.value.field);
      case "callExpr": {
        const { function: name, target, args } = kind.value;
        return this.#call(
          node,
          name === "existsOne" ? "exists_one" : name,
          target ? [target, ...args] : args,
          !!target,
        );
      }
      case "listExpr": {
        const constants = kind.value.elements.map(constantOf);
        if (constants.every((constant) => constant !== undefined)) return () => constants;
        this.#steps += constants.length;
        const items = kind.value.elements.map((item) => this.compile(item));
        return (evaluation) => evaluateAll(items, evaluation);
      }
      case "structExpr":
        if (kind.value.messageName) throw this.#syntax.refuse(node, "Protocol buffer messages are not supported");
        return mapLiteral(
          kind.value.entries.map(({ keyKind, value }) => [
            this.compile(keyKind.case === "mapKey" ? keyKind.value : undefined),
            this.compile(value),
          ]),
        );
      default:
        throw this.#syntax.refuse(node, "This kind of expression is not supported");
    }
  }

  #variable(node: Node, name: string): Program {
    const slot = this.#loopVariables.lastIndexOf(name);
    if (slot >= 0) return ({ items }) => items[slot] ?? null;
    const reader = variableReaders.get(name);
    if (reader) {
      this.#messageReads++;
      return reader;
    }
    if (typeNames.has(name)) {
      const type = new TypeName(name);
      return () => type;
    }
    const near = suggest(name, [...this.#loopVariables, ...variableReaders.keys(), "true", "false", "null"]);
    const advice = near ?? `Write json.${name} for a field of the body, or "${name}" for text.`;
    throw this.#syntax.refuse(node, `Unknown variable "${name}". ${advice}`);
  }

  /** The name of the message's variable that a node is, unless a loop hides it. */
  #messageVariable(node: Node | undefined): string {
    const name = node?.exprKind.case === "identExpr" ? node.exprKind.value.name : "";
    return this.#loopVariables.includes(name) ? "" : name;
  }

  /** Header names ignore case. */
  #keyInto(container: Node | undefined, key: Node | string | undefined): Program {
    const name = typeof key === "string" ? key : constantOf(key);
    if (typeof name !== "string") return this.compile(typeof key === "string" ? undefined : key);
    const stored = this.#messageVariable(container) === "headers" ? name.toLowerCase() : name;
    return () => stored;
  }

  #member(node: Node, containerNode: Node | undefined, keyNode: Node | string | undefined): Program {
    const container = this.compile(containerNode, "step");
    const key = this.#keyInto(containerNode, keyNode);
    const absent = new Failure("absent", this.#syntax.textOf(node));
    return (evaluation) => {
      const from = container(evaluation);
      if (from instanceof Failure) return from;
      const name = key(evaluation);
      if (name instanceof Failure) return name;
      const member = memberOf(from, name, evaluation);
      return member === undefined ? absent : member;
    };
  }

  #call(node: Node, name: string, operands: Node[], isMethod: boolean): Program {
    const [first, second, third] = operands;
    const operator = operators.get(name);
    if (operator) return this.#binary(operator, name === "@in" ? this.#keyInto(second, first) : undefined, operands);
    if (name === "_[_]") return this.#member(node, first, second);
    if (name === "_||_" || name === "_&&_") return junction(name === "_||_", this.compile(first), this.compile(second));
    if (name === "_?_:_") return choice(this.compile(first), this.compile(second), this.compile(third));
    if (name !== "!_" && name !== "-_") this.#checkCall(node, name, isMethod, operands.length);
    if (name === "has") return this.#has(first);
    if (loopNames.has(name)) return this.#loop(node, name, operands);

    const pattern = name === "matches" ? constantOf(second) : undefined;
    if (typeof pattern !== "string") return this.#apply(findFunction(name, isMethod, operands.length), operands);
    const matcher = compileRegex(pattern);
    if (matcher instanceof Failure) throw this.#syntax.refuse(second ?? node, matcher.message);
    return this.#apply(matchesConstant(matcher), operands);
  }

  #checkCall(node: Node, name: string, isMethod: boolean, count: number): void {
    const entry = functions.find((candidate) => candidate.name === name);
    if (!entry) {
      const known = functions.map((candidate) => candidate.name);
      throw this.#syntax.refuse(node, `Unknown function "${name}". ${suggest(name, known) ?? ""}`.trim());
    }
    if (entry.style === (isMethod ? "function" : "method") || count < entry.operands[0] || count > entry.operands[1]) {
      throw this.#syntax.refuse(node, `Write ${name} as ${entry.type}`);
    }
  }

  #binary(operator: Operator, given: Program | undefined, operands: Node[]): Program {
    const left = given ?? this.compile(operands[0]);
    const right = this.compile(operands[1]);
    const explain = this.#unsetProperty(operands);
    return (evaluation) => {
      const a = left(evaluation);
      if (a instanceof Failure) return a;
      const b = right(evaluation);
      if (b instanceof Failure) return b;
      const result = operator(a, b, evaluation);
      return typeof result !== "boolean" && result instanceof Failure ? (explain(evaluation) ?? result) : result;
    };
  }

  #apply(operation: Operation, operands: Node[]): Program {
    const programs = operands.map((operand) => this.compile(operand));
    const explain = this.#unsetProperty(operands);
    this.#steps += 1 + operands.length;
    return (evaluation) => {
      const values = evaluateAll(programs, evaluation);
      if (values instanceof Failure) return values;
      const result = operation(values, evaluation);
      return result instanceof Failure ? (explain(evaluation) ?? result) : result;
    };
  }

  /** Run after an operation failed: `group.startsWith("a")` on a message with no group is absent, not an error. */
  #unsetProperty(operands: Node[]): (evaluation: Evaluation) => Failure | undefined {
    const names = operands.map((operand) => this.#messageVariable(operand)).filter((name) => nullable.has(name));
    return (evaluation) => {
      evaluation.spend(stepsPerFailure);
      const unset = names.find((name) => variableReaders.get(name)?.(evaluation) === null);
      return unset === undefined ? undefined : new Failure("absent", unset);
    };
  }

  #has(field: Node | undefined): Program {
    const program = this.compile(field, "opened");
    const nullIsUnset = nullable.has(this.#messageVariable(field));
    return (evaluation) => {
      const value = program(evaluation);
      if (value instanceof Failure) return value.kind === "absent" ? false : value;
      return !(nullIsUnset && value === null);
    };
  }

  #loop(node: Node, name: string, [rangeNode, variable, ...body]: Node[]): Program {
    if (variable?.exprKind.case !== "identExpr") {
      throw this.#syntax.refuse(node, `Begin with a name for the item, as in ${name}(item, …)`);
    }
    const readsBefore = this.#messageReads;
    const range = this.compile(rangeNode, "opened");
    const startsOver = this.#loopVariables.length > 0 && this.#messageReads > readsBefore;
    const slot = this.#loopVariables.push(variable.exprKind.value.name) - 1;
    const stepsBefore = this.#steps;
    const test = name === "map" && body.length === 1 ? (): boolean => true : this.compile(body[0]);
    const value: Program = name === "map" ? this.compile(body.at(-1)) : ({ items }) => items[slot] ?? null;
    this.#loopVariables.pop();
    const stepsPerItem = (1 + this.#steps - stepsBefore) * (startsOver ? quadraticSurcharge : 1);
    return comprehension({ name, range, slot, stepsPerItem, test, value });
  }
}

function constantOf(node: Node | undefined): Value | undefined {
  if (node?.exprKind.case !== "constExpr") return undefined;
  const constant = node.exprKind.value.constantKind;
  switch (constant.case) {
    case "uint64Value":
      return celUint(constant.value);
    case "boolValue":
    case "bytesValue":
    case "doubleValue":
    case "int64Value":
    case "stringValue":
      return constant.value;
    default:
      return null;
  }
}

function suggest(name: string, known: string[]): string | undefined {
  const gap = (candidate: string): number => distance(name.toLowerCase(), candidate.toLowerCase());
  const [nearest] = known.toSorted((a, b) => gap(a) - gap(b));
  return nearest && gap(nearest) <= (name.length > 3 ? 2 : 1) ? `Did you mean "${nearest}"?` : undefined;
}
