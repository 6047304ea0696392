import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { readJson } from "../../expressions/read-json.ts";
import { Failure, isJsonObject } from "../../expressions/values.ts";
import { type Attributes, faultOfAttributes } from "./attributes.ts";

export interface Envelope {
  attributes: Attributes;
  dataType: string | undefined;
  data: unknown;
  dataBase64: unknown;
}

/** Reads an event in structured mode, or says why the body is not one. */
export function readEnvelope(body: Buffer): Envelope | string {
  const json = readJson(legacyHookDecode(body, "utf-8"));
  if (json instanceof Failure || !isJsonObject(json)) return "its body must be a JSON object";
  const { data, data_base64: dataBase64, datacontenttype, ...rest } = json;
  const dataType = datacontenttype ?? undefined;
  if (dataType !== undefined && (typeof dataType !== "string" || !/^[\x20-\x7e]{1,255}$/.test(dataType)))
    return "its datacontenttype must be a content type";
  // In JSON, an attribute that is null is one that is not set.
  const attributes = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== null));
  return faultOfAttributes(attributes) ?? { attributes, dataType, data, dataBase64 };
}
