/** Plain data with no imports, so that an editor can offer it for completion. The compiler accepts these names only. */
export const variables = [
  { name: "json", type: "dyn", description: "The body read as JSON" },
  { name: "xml", type: "xml", description: "The body read as XML, starting above the root element" },
  { name: "form", type: "map", description: "The body read as a form, by field name" },
  { name: "query", type: "map", description: "The query of the URL at which a source was called, by name" },
  { name: "text", type: "string", description: "The body as text" },
  { name: "body", type: "bytes", description: "The body's bytes" },
  { name: "size", type: "int", description: "The body's length in bytes" },
  { name: "contentType", type: "string", description: "The body's content type" },
  { name: "id", type: "string", description: "The message's id" },
  { name: "label", type: "string", description: "The sender's label" },
  { name: "priority", type: "int", description: "0 to 9; 9 goes first" },
  { name: "group", type: "string or null", description: "The group within which order holds" },
  { name: "correlationId", type: "string or null", description: "The sender's correlation id" },
  { name: "customer", type: "string or null", description: "The customer that it is for, or * for all" },
  { name: "appSpecific", type: "int", description: "The sender's own number" },
  { name: "replyTo", type: "string or null", description: "The queue for replies" },
  { name: "headers", type: "map", description: "The sender's headers, by lower-case name" },
  { name: "class", type: "string", description: "normal, report, trigger or reply" },
  { name: "source", type: "string", description: "The manager where the message was put" },
  { name: "sentAt", type: "timestamp", description: "When the message was put" },
  { name: "arrivedAt", type: "timestamp", description: "When the message reached this queue" },
  { name: "backoutCount", type: "int", description: "How often the message was given back" },
  { name: "hops", type: "int", description: "How many hops the message has made" },
  { name: "deadLetter", type: "map or null", description: "A dead letter's reason, detail and original queue" },
  { name: "queue", type: "string", description: "The queue that holds the message" },
  { name: "manager", type: "string", description: "The manager that holds the queue" },
  { name: "trigger", type: "string", description: "The trigger's name" },
  { name: "rule", type: "string", description: "The rule's name" },
] as const;

export interface FunctionEntry {
  name: string;
  /** Written as `name(x)`, as `x.name()`, or as either. */
  style: "function" | "method" | "either";
  /** The fewest and the most operands, counting the one before the dot. */
  operands: readonly [number, number];
  type: string;
  description: string;
}

type Row = [name: string, fewest: number, most: number, type: string, description: string];

function entries(style: FunctionEntry["style"], rows: Row[]): FunctionEntry[] {
  return rows.map(([name, fewest, most, type, description]) => ({
    name,
    style,
    operands: [fewest, most],
    type,
    description,
  }));
}

function timePart(name: string, description: string): Row {
  return [name, 1, 2, `timestamp.${name}(zone?) → int`, description];
}

export const functions: readonly FunctionEntry[] = [
  ...entries("either", [
    ["size", 1, 1, "size(value) → int", "The number of characters, bytes, items, keys or XML elements"],
    ["matches", 2, 2, "string.matches(pattern) → bool", "Whether an RE2 pattern matches any part"],
  ]),
  ...entries("function", [
    ["has", 1, 1, "has(field) → bool", "Whether a field is present"],
    ["int", 1, 1, "int(value) → int", "Converts to a whole number"],
    ["uint", 1, 1, "uint(value) → uint", "Converts to an unsigned whole number"],
    ["double", 1, 1, "double(value) → double", "Converts to a floating-point number"],
    ["string", 1, 1, "string(value) → string", "Converts to text"],
    ["bytes", 1, 1, "bytes(string) → bytes", "Converts to UTF-8 bytes"],
    ["bool", 1, 1, "bool(string) → bool", "Converts to true or false"],
    ["timestamp", 1, 1, "timestamp(value) → timestamp", "Reads RFC 3339 text, or seconds since 1970"],
    ["duration", 1, 1, "duration(string) → duration", 'Reads a length of time such as "1h30m"'],
    ["type", 1, 1, "type(value) → type", "The type, to compare with string, double, list and so on"],
    ["dyn", 1, 1, "dyn(value) → dyn", "The value itself"],
  ]),
  ...entries("method", [
    ["exists", 3, 3, "list.exists(x, test) → bool", "Whether any item passes"],
    ["all", 3, 3, "list.all(x, test) → bool", "Whether every item passes"],
    ["exists_one", 3, 3, "list.exists_one(x, test) → bool", "Whether exactly one item passes"],
    ["filter", 3, 3, "list.filter(x, test) → list", "The items that pass"],
    ["map", 3, 4, "list.map(x, test?, value) → list", "A value for each item"],
    ["contains", 2, 2, "string.contains(part) → bool", "Whether the text holds a part"],
    ["startsWith", 2, 2, "string.startsWith(part) → bool", "Whether the text begins with a part"],
    ["endsWith", 2, 2, "string.endsWith(part) → bool", "Whether the text ends with a part"],
    ["lowerAscii", 1, 1, "string.lowerAscii() → string", "Turns A to Z into lower case"],
    ["upperAscii", 1, 1, "string.upperAscii() → string", "Turns a to z into upper case"],
    ["trim", 1, 1, "string.trim() → string", "Removes white space from both ends"],
    ["charAt", 2, 2, "string.charAt(position) → string", "One character, counted from 0"],
    ["indexOf", 2, 3, "string.indexOf(part, from?) → int", "Where a part first occurs, or -1"],
    ["lastIndexOf", 2, 3, "string.lastIndexOf(part, from?) → int", "Where a part last occurs, or -1"],
    ["substring", 2, 3, "string.substring(start, end?) → string", "The text between two positions"],
    ["replace", 3, 4, "string.replace(old, new, limit?) → string", "Replaces each occurrence of a part"],
    ["split", 2, 3, "string.split(separator, limit?) → list", "Cuts the text into pieces"],
    ["join", 1, 2, "list.join(separator?) → string", "Joins a list of texts"],
    ["format", 2, 2, "string.format(list) → string", "Fills in %s, %d, %.2f and the like"],
    timePart("getFullYear", "The year"),
    timePart("getMonth", "The month, from 0"),
    timePart("getDate", "The day of the month, from 1"),
    timePart("getDayOfMonth", "The day of the month, from 0"),
    timePart("getDayOfWeek", "The day of the week; Sunday is 0"),
    timePart("getDayOfYear", "The day of the year, from 0"),
    timePart("getHours", "The hour, or a duration in hours"),
    timePart("getMinutes", "The minute, or a duration in minutes"),
    timePart("getSeconds", "The second, or a duration in seconds"),
    timePart("getMilliseconds", "The millisecond"),
  ]),
];
