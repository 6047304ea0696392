import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { decodeText } from "../../common/decode-text.ts";
import { tell } from "../output/print.ts";

/** No file, or `-`, is standard input. */
export async function readScript(file = "-"): Promise<string> {
  if (file === "-" && process.stdin.isTTY) tell("Reading standard input. End it with Ctrl-D.");
  return decodeText(file === "-" ? await buffer(process.stdin) : await readFile(file));
}
