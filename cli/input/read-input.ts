import { createReadStream } from "node:fs";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding.js";

/** A message's body, and also ample for one object's settings. */
const MAX_BYTES = 4 * 1024 * 1024;
/** A line with properties holds its body in JSON's spelling. */
const MAX_LINE_CHARACTERS = 2 * MAX_BYTES;
const BOM_BYTES = 3;

function open(file: string): AsyncIterable<Buffer> {
  return file === "-" ? process.stdin : createReadStream(file);
}

/** Reads a file, or standard input for `-`. */
export async function readBytes(file: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of open(file)) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new Error("The input is larger than 4 MiB, which is the limit for one message.");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function* readText(file: string): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let head = Buffer.alloc(0);
  const decode = (bytes: Buffer, stream: boolean): string => {
    decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true });
    try {
      return decoder.decode(bytes, { stream });
    } catch {
      throw new Error(`The input is not valid ${decoder.encoding.toUpperCase()}. Save it as UTF-8.`);
    }
  };
  for await (const chunk of open(file)) {
    const bytes = Buffer.concat([head, chunk]);
    head = !decoder && bytes.length < BOM_BYTES ? bytes : Buffer.alloc(0);
    if (head.length === 0) yield decode(bytes, true);
  }
  yield decode(head, false);
}

/** Streams the lines that are not blank, trimmed. Node's readline will not do: it also splits at U+2028. */
export async function* readLines(file: string): AsyncGenerator<{ number: number; text: string }> {
  let number = 0;
  let rest = "";
  let afterReturn = false;
  for await (const chunk of readText(file)) {
    const lines: string[] = (afterReturn ? chunk.replace(/^\n/, "") : chunk).split(/\r\n?|\n/);
    if (chunk) afterReturn = chunk.endsWith("\r");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines) {
      number++;
      if (line.trim()) yield { number, text: line.trim() };
    }
    if (rest.length > MAX_LINE_CHARACTERS)
      throw new Error(`Line ${number + 1} is longer than a message can be (4 MiB).`);
  }
  if (rest.trim()) yield { number: number + 1, text: rest.trim() };
}
