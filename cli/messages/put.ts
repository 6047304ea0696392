import { extname } from "node:path";
import type { SendOptions } from "../../client/index.ts";
import { counted } from "../../common/counted.ts";
import { connect } from "../connect.ts";
import { UsageError } from "../exit-codes.ts";
import { readBytes } from "../input/read-input.ts";
import { printJson, printText } from "../output/print.ts";
import { type PutVerb, putLines } from "./put-lines.ts";

export interface PutCommandOptions extends SendOptions {
  header?: Record<string, string>;
  file?: string;
  lines?: boolean;
  withProperties?: boolean;
  json?: boolean;
}

/** Someone is waiting for a single put, and can repeat it more easily than a long file. */
const RETRY_SECONDS = 3;

const TYPES_BY_EXTENSION: Record<string, string> = {
  ".json": "application/json",
  ".xml": "application/xml",
  ".csv": "text/csv",
  ".txt": "text/plain",
};

export async function put(
  verb: PutVerb,
  queue: string,
  body: string | undefined,
  given: PutCommandOptions,
): Promise<void> {
  const { file, lines, withProperties = false, json, header: headers, ...properties } = given;
  if (body !== undefined && (file !== undefined || lines || withProperties))
    throw new UsageError("Give the body as an argument or in a file, not both. A file goes after --file.");
  if (body === undefined && file === undefined && process.stdin.isTTY)
    throw new UsageError("Give the body as an argument, with --file, or on standard input.");
  const options = { ...properties, headers };
  if (lines || withProperties) {
    const count = await putLines(connect(), queue, file ?? "-", options, withProperties, verb);
    return json
      ? printJson({ count })
      : printText(`${verb === "send" ? "Put" : "Published"} ${counted(count, "message")}.`);
  }
  options.contentType ??= TYPES_BY_EXTENSION[extname(file ?? "").toLowerCase()];
  const id = await connect(RETRY_SECONDS)[verb](queue, body ?? (await readBytes(file ?? "-")), options);
  return json ? printJson({ id }) : printText(id);
}
