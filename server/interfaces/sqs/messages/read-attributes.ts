import { z } from "zod";
import { isBinary, MAX_ATTRIBUTES } from "../../../engine/messages/attributes.ts";
import type { Attribute } from "../../../engine/messages/message.ts";
import { invalid, quoted } from "../parameter-errors.ts";
import { byName } from "./attribute-digest.ts";
import { FORBIDDEN_CHARACTERS, isSqsText } from "./values.ts";

const LONGEST_NAME = 256;
const MOST_DIGITS = 38;
/** Room for the largest and the smallest number, written out. */
const LONGEST_NUMBER = 400;
export const LONGEST_TRACE_HEADER = 4096;

const AttributeValue = z.object({
  DataType: z.string().optional(),
  StringValue: z.string().optional(),
  BinaryValue: z.string().optional(),
  StringListValues: z.array(z.string()).optional(),
  BinaryListValues: z.array(z.string()).optional(),
});
type AttributeValue = z.infer<typeof AttributeValue>;

export const GivenAttributes = z.record(z.string(), AttributeValue).optional();
type GivenAttributes = z.infer<typeof GivenAttributes>;

function checkName(name: string): void {
  if (!name) throw invalid("The request must contain non-empty message (user) attribute names.");
  if (name.length > LONGEST_NAME) throw invalid("Message (user) attribute name must be shorter than 256 bytes.");
  if (/^(aws|amazon)\./i.test(name)) {
    const rule = "You can't use message attribute names beginning with 'AWS.' or 'Amazon'.";
    throw invalid(`${rule} These strings are reserved for internal use.`);
  }
  if (!/^[\p{L}\w-]+(\.[\p{L}\w-]+)*$/u.test(name)) {
    const rule = "It can hold letters, digits, hyphens and underscores, with single periods between them.";
    throw invalid(`The message (user) attribute name '${name}' is invalid. ${rule}`);
  }
}

/** Without leading and trailing zeros, as SQS gives it back. */
function trimNumber(name: string, value: string): string {
  const parts = value.length <= LONGEST_NUMBER ? /^([+-]?)(?=\.?\d)(\d*)\.?(\d*)(e[+-]?\d+)?$/i.exec(value) : null;
  if (!parts) throw invalid(`Can't cast the value of message (user) attribute '${name}' to a number.`);
  const [, sign, whole = "", fraction = "", exponent = ""] = parts;
  const digits = (whole + fraction).replace(/^0+|0+$/g, "");
  if (!digits) return "0";
  const subject = `Message (user) attribute '${name}' number value [${value}]`;
  if (digits.length > MOST_DIGITS) throw invalid(`${subject} must contain fewer than ${MOST_DIGITS} precision digits.`);
  const magnitude = Math.abs(Number(value));
  if (magnitude < 1e-128 || magnitude > 1e126) throw invalid(`${subject} must be between 10^-128 and 10^126.`);
  const decimals = `.${fraction}`.replace(/\.?0*$/, "");
  return `${sign === "-" ? sign : ""}${whole.replace(/^0+/, "") || "0"}${decimals}${exponent}`;
}

function readAttribute([name, given]: [string, AttributeValue]): Attribute {
  const { DataType: dataType, StringValue, BinaryValue, StringListValues, BinaryListValues } = given;
  checkName(name);
  if (StringListValues?.length || BinaryListValues?.length)
    throw invalid("Message attribute list values in SendMessage operation are not supported.");
  if (StringValue === undefined && BinaryValue === undefined)
    throw invalid(`The message (user) attribute '${name}' must contain a non-empty message attribute value.`);
  if (!dataType) throw invalid(`The message (user) attribute '${name}' must contain a non-empty attribute type.`);
  if (dataType.length > LONGEST_NAME) throw invalid("Message (user) attribute type must be shorter than 256 bytes.");
  const family = isSqsText(dataType) && /^(String|Number|Binary)($|\..)/.exec(dataType)?.[1];
  if (!family) {
    const rule = "You must use only the following supported type prefixes: Binary, Number, String.";
    throw invalid(`The type of message (user) attribute '${name}' is invalid. ${rule}`);
  }
  if (StringValue && BinaryValue) throw invalid(`Message (user) attribute '${name}' has multiple values.`);
  const value = isBinary(dataType) ? BinaryValue : StringValue;
  if (!value) throw invalid(`Message (user) attribute '${name}' must contain a non-empty value of type '${family}'.`);
  if (isBinary(dataType) && !z.core.isValidBase64(value))
    throw invalid(`The value of message (user) attribute '${name}' is not base64.`);
  if (!isSqsText(value)) throw invalid(FORBIDDEN_CHARACTERS);
  return [name, dataType, value];
}

/** Checks the attributes, and gives them with their values as they were sent, sorted by name. */
export function readAttributes(given: GivenAttributes): Attribute[] {
  const entries = given ? Object.entries(given) : [];
  if (entries.length > MAX_ATTRIBUTES)
    throw invalid(`Number of message attributes [${entries.length}] exceeds the allowed maximum [${MAX_ATTRIBUTES}].`);
  return entries.map(readAttribute).sort(byName);
}

/** The attribute as it is stored, with a number stripped of leading and trailing zeros. */
export function normalised([name, dataType, value]: Attribute): Attribute {
  return [name, dataType, dataType.startsWith("Number") ? trimNumber(name, value) : value];
}

/** Reads AWSTraceHeader, the only system attribute that SQS lets a sender set. */
export function readSystemAttribute(given: GivenAttributes): Attribute | undefined {
  const other = given && Object.keys(given).find((name) => name !== "AWSTraceHeader");
  if (other !== undefined) throw invalid(`Message system attribute name '${quoted(other)}' is invalid.`);
  if (!given?.AWSTraceHeader) return undefined;
  const attribute = readAttribute(["AWSTraceHeader", given.AWSTraceHeader]);
  if (attribute[1] === "String" && attribute[2].length <= LONGEST_TRACE_HEADER) return attribute;
  throw invalid(`AWSTraceHeader must be a String of at most ${LONGEST_TRACE_HEADER} characters.`);
}
