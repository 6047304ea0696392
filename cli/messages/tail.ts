import { setTimeout } from "node:timers/promises";
import { type Outputs, SignalboxError } from "../../client/index.ts";
import { connect } from "../connect.ts";
import { interrupted } from "../interrupted.ts";
import { oneLine, printJson, printText, tell } from "../output/print.ts";

export interface TailOptions {
  manager?: string;
  filter?: string;
  json?: boolean;
}

const POLL_MS = 500;
const SHOWN_CHARACTERS = 200;

function lineOf({
  id,
  state,
  label,
  body,
  size,
  arrivedAt,
  endedAt,
}: Outputs["listen"]["tail"]["messages"][number]): string {
  const text = body === undefined ? `(${size} bytes)` : body.slice(0, SHOWN_CHARACTERS).replaceAll(/\s+/g, " ");
  return oneLine([endedAt ?? arrivedAt, id, state.padEnd(9), label, text].filter(Boolean).join("  "));
}

export async function tail(name: string, { manager, filter, json }: TailOptions): Promise<void> {
  const { api } = connect();
  const signal = interrupted();
  let page = await api.listen.tail.query({ name, manager, filter });
  tell(`Following "${name}". Nothing is taken from it.`);
  for (let failing = false; !signal.aborted; ) {
    for (const message of page.messages.splice(0)) await (json ? printJson(message) : printText(lineOf(message)));
    if (failing || !page.more) await setTimeout(POLL_MS);
    try {
      page = await api.listen.tail.query({ name, manager, filter, after: page.position });
      failing = false;
    } catch (error) {
      if (!(error instanceof SignalboxError && error.transient)) throw error;
      if (!failing) tell(`${error.message}. Trying again.`);
      failing = true;
    }
  }
}
