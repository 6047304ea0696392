import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { tell } from "../output/print.ts";

/** No file, or `-`, is standard input. */
export async function readScript(file = "-"): Promise<string> {
  if (file === "-" && process.stdin.isTTY) tell("Reading standard input. End it with Ctrl-D.");
  return legacyHookDecode(file === "-" ? await buffer(process.stdin) : await readFile(file), "utf-8");
}
