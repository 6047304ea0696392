import { Body } from "../../expressions/body.ts";
import { isJsonObject } from "../../expressions/values.ts";
import { type Attributes, faultOfAttributes } from "./attributes.ts";

export interface Envelope {
  attributes: Attributes;
  dataType: string | undefined;
  data: unknown;
  dataBase64: unknown;
}

/** Reads an event in structured mode, or says why the body is not one. */
export function readEnvelope(bytes: Buffer, contentType: string): Envelope | string {
  const body = new Body(bytes, contentType);
  const { json } = body;
  if (!isJsonObject(json)) return "its body must be a JSON object";
  if (body.invalidIn) return `its body is not valid ${body.invalidIn}`;
  const { data, data_base64: dataBase64, datacontenttype, ...rest } = json;
  const dataType = datacontenttype ?? undefined;
  if (dataType !== undefined && (typeof dataType !== "string" || !/^[\x20-\x7e]{1,255}$/.test(dataType)))
    return "its datacontenttype must be a content type";
  if (dataBase64 != null && (typeof dataBase64 !== "string" || /[^\w+/=\s-]/.test(dataBase64)))
    return "its data_base64 must be Base64 text";
  if (dataBase64 != null && data != null) return "it cannot have both data and data_base64";
  // In JSON, an attribute that is null is one that is not set.
  const attributes = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== null));
  return faultOfAttributes(attributes) ?? { attributes, dataType, data, dataBase64 };
}
