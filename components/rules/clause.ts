/** A condition as the form shows it. `path` is a field of the body, such as `items[0].sku`, or the name of a header or a form's field. */
export interface Clause {
  property: Property;
  path: string;
  operator: Operator;
  value: string;
}

type Holds = "text" | "optionalText" | "number" | "anything";

const propertyTable = {
  json: { label: "JSON field", holds: "anything", example: "customer.country" },
  xml: { label: "XML element", holds: "anything", example: "order.total" },
  form: { label: "Form field", holds: "anything", example: "command" },
  headers: { label: "Header", holds: "optionalText", example: "x-region" },
  text: { label: "Body text", holds: "text" },
  label: { label: "Label", holds: "text" },
  priority: { label: "Priority", holds: "number" },
  appSpecific: { label: "App-specific number", holds: "number" },
  size: { label: "Size in bytes", holds: "number" },
  contentType: { label: "Content type", holds: "text" },
  group: { label: "Group", holds: "optionalText" },
  correlationId: { label: "Correlation id", holds: "optionalText" },
  customer: { label: "Customer", holds: "optionalText" },
  replyTo: { label: "Reply to", holds: "optionalText" },
  class: { label: "Class", holds: "text" },
  source: { label: "Source manager", holds: "text" },
  queue: { label: "Queue", holds: "text" },
  backoutCount: { label: "Backout count", holds: "number" },
  hops: { label: "Hops", holds: "number" },
} as const;
type Property = keyof typeof propertyTable;

/** A property with an example takes a path. */
export const properties: Record<Property, { label: string; holds: Holds; example?: string }> = propertyTable;

/** In `cel`, P stands for the property and V for the value. The operator gives the value its type, so "007" is never guessed at. */
export const operators = {
  is: { label: "is the text", tests: "text", cel: "P == V" },
  isNot: { label: "is not the text", tests: "text", cel: "P != V" },
  contains: { label: "contains", tests: "text", cel: "P.contains(V)" },
  lacks: { label: "does not contain", tests: "text", cel: "!P.contains(V)" },
  startsWith: { label: "starts with", tests: "text", cel: "P.startsWith(V)" },
  endsWith: { label: "ends with", tests: "text", cel: "P.endsWith(V)" },
  matches: { label: "matches pattern", tests: "text", cel: "P.matches(V)" },
  equals: { label: "is the number", tests: "number", cel: "P == V" },
  differs: { label: "is not the number", tests: "number", cel: "P != V" },
  above: { label: "is greater than", tests: "number", cel: "P > V" },
  atLeast: { label: "is at least", tests: "number", cel: "P >= V" },
  below: { label: "is less than", tests: "number", cel: "P < V" },
  atMost: { label: "is at most", tests: "number", cel: "P <= V" },
  isTrue: { label: "is true", tests: "truth", cel: "P == true" },
  isFalse: { label: "is false", tests: "truth", cel: "P == false" },
  present: { label: "is present", tests: "presence", cel: "has(P)" },
  missing: { label: "is missing", tests: "presence", cel: "!has(P)" },
} as const;
type Operator = keyof typeof operators;

const testsFor: Record<Holds, string[]> = {
  text: ["text"],
  optionalText: ["text", "presence"],
  number: ["number"],
  anything: ["text", "number", "truth", "presence"],
};

export const blankClause: Clause = { property: "json", path: "", operator: "is", value: "" };
export const numberPattern = String.raw`-?\d+(?:\.\d+)?`;

export function operatorsFor(property: Property): Operator[] {
  const tests = testsFor[properties[property].holds];
  return (Object.keys(operators) as Operator[]).filter((operator) => tests.includes(operators[operator].tests));
}

export function takesValue(operator: Operator): boolean {
  return operators[operator].cel.includes("V");
}

/** Keeps what still makes sense for the new property. */
export function withProperty(clause: Clause, property: Property): Clause {
  const allowed = operatorsFor(property);
  const operator = allowed.includes(clause.operator) ? clause.operator : (allowed[0] ?? clause.operator);
  return { ...clause, property, operator, path: properties[property].example ? clause.path : "" };
}

type Step = string | number;

const reserved =
  /^(true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;

function stepsOf({ property, path }: Pick<Clause, "property" | "path">): Step[] {
  if (!properties[property].example) return [];
  if (property === "headers" || property === "form") return [path];
  return [...path.matchAll(/\[(\d{1,9})\]|(?:(?!\[\d{1,9}\])[^.])+/g)].map(([key, position]) =>
    position ? Number(position) : key,
  );
}

function writeStep(step: Step): string {
  const plain = typeof step === "string" && /^[a-z_]\w*$/i.test(step) && !reserved.test(step);
  return plain ? `.${step}` : `[${JSON.stringify(step)}]`;
}

/** Whatever was typed as the path or the value becomes a literal, and never more CEL. */
export function writeClause(clause: Clause): string {
  const { tests, cel } = operators[clause.operator];
  const subject = clause.property + stepsOf(clause).map(writeStep).join("");
  const numeric = tests === "number" && new RegExp(`^${numberPattern}$`).test(clause.value);
  const literal = numeric ? clause.value : JSON.stringify(clause.value);
  return cel.replace(/[PV]/g, (place) => (place === "P" ? subject : literal));
}

// Only the escapes that mean the same in CEL and JSON, and that a one-line input can hold.
const textPattern = String.raw`"(?:[^"\\\p{Cc}]|\\["\\])*"|'[^'\\\p{Cc}]*'`;
const stepPattern = String.raw`\.([a-zA-Z_]\w*)|\[(\d{1,9})\]|\[(${textPattern})\]`;

function readText(literal: string): string {
  return literal.slice(1, -1).replace(/\\(.)/g, "$1");
}

function patternOf(operator: Operator): RegExp {
  const { cel, tests } = operators[operator];
  const places: Record<string, string> = {
    P: String.raw`(?<property>\w+)(?<steps>(?:${stepPattern})*)`,
    V: `(?<value>${tests === "number" ? numberPattern : textPattern})`,
    " ": String.raw`\s*`,
  };
  return new RegExp(`^${cel.replace(/[PV .()]/g, (part) => places[part] ?? `\\${part}`)}$`, "u");
}

const patterns = (Object.keys(operators) as Operator[]).map((operator) => [operator, patternOf(operator)] as const);

function readPath(property: Property, source: string): string | null {
  const steps = [...source.matchAll(new RegExp(stepPattern, "gu"))].map(
    ([, key, position, quoted = ""]) => key ?? (position ? Number(position) : readText(quoted)),
  );
  const path = steps
    .map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`))
    .join("")
    .replace(/^\./, "");
  const faithful = JSON.stringify(stepsOf({ property, path })) === JSON.stringify(steps);
  return faithful ? path : null;
}

/** The clause that means exactly what this CEL does, or null if the form cannot say it. */
export function readClause(source: string): Clause | null {
  for (const [operator, pattern] of patterns) {
    const { property: name = "", steps = "", value = "" } = pattern.exec(source.trim())?.groups ?? {};
    if (!Object.hasOwn(properties, name)) continue;
    const property = name as Property;
    const path = readPath(property, steps);
    if (path === null || !operatorsFor(property).includes(operator)) return null;
    return { property, path, operator, value: operators[operator].tests === "text" ? readText(value) : value };
  }
  return null;
}
