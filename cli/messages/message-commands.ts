import type { Command } from "commander";
import { parseList, parseNumber, parsePair, parseTime } from "../input/parse-values.ts";
import type { FindOptions } from "./find.ts";
import type { PutCommandOptions } from "./put.ts";
import type { PutVerb } from "./put-lines.ts";
import type { ReceiveCommandOptions } from "./receive.ts";
import type { JobOptions } from "./run-job.ts";
import type { TailOptions } from "./tail.ts";
import type { TimelineOptions, TraceOptions } from "./timeline.ts";

const QUEUE_OR_ADDRESS = "its name, or QUEUE@MANAGER for one on another manager";

function onManager(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .option("--manager <name>", "the manager to work on (default: main)")
    .option("--json", "print JSON");
}

function onQueue(
  program: Command,
  name: string,
  description: string,
  argument = "its name",
  fallback?: string,
): Command {
  return onManager(program, name, description).argument(fallback ? "[queue]" : "<queue>", argument, fallback);
}

function addPut(command: Command, verb: PutVerb): void {
  command
    .argument("[body]", "the body (default: --file, or else standard input)")
    .option("-f, --file <path>", "read the body from a file, byte for byte")
    .option("--lines", "read JSON Lines, and put each line as a message")
    .option("--with-properties", 'read JSON Lines in which each line is {"body": "…", "label": "…", …}')
    .option("--content-type <type>", "such as application/json")
    .option("--label <text>", "a name for people and conditions")
    .option(
      "--customer <name>",
      "on a topic, it also reaches this customer's subscriptions, or with * every customer's",
    )
    .option("--priority <0-9>", "9 goes first", parseNumber)
    .option("--group <text>", "a group's messages go out one at a time, in order")
    .option("--correlation-id <text>", "ties it to other messages")
    .option("--app-specific <number>", "an unsigned 32-bit number of your own", parseNumber)
    .option("--reply-to <queue>", "where a webhook's response and acknowledgements are put")
    .option("--acknowledge <kinds>", "report these on --reply-to: any of arrival,delivery,expiry,failure", parseList)
    .option("--header <name=value>", "a header (repeatable)", parsePair)
    .option("--delay-seconds <number>", "hold it back this long", parseNumber)
    .option("--deliver-at <time>", "or until this time, with its zone, such as 2027-03-01T09:00Z")
    .option("--ttl-seconds <number>", "dead-letter it if it still waits after this long", parseNumber)
    .option("--trace", "ask each manager on its way for a report")
    .option("--idempotency-key <text>", "makes it safe to run the same command again, for 24 hours")
    .action(async (queue: string, body: string | undefined, options: PutCommandOptions) =>
      (await import("./put.ts")).put(verb, queue, body, options),
    );
}

function addJob(program: Command, kind: "redrive" | "replay" | "purge", description: string, queue?: string): Command {
  const command = onQueue(program, kind, description, undefined, queue);
  const from = ["--from <time>", "from this time, or from a span ago such as 2h", parseTime] as const;
  return (kind === "replay" ? command.requiredOption(...from) : command.option(...from))
    .option("--to <time>", "before this time", parseTime)
    .option("--filter <condition>", "only those for which this CEL condition holds")
    .option("--text <text>", "only those that have this text, as signalbox find looks for it")
    .option("--label <text>", "only those with this label")
    .option("--group <text>", "only those of this group")
    .option("--correlation-id <text>", "only those with this correlation id")
    .option("--customer <name>", "only those for this customer")
    .option("--per-second <number>", "at most this many a second", parseNumber)
    .option("--dry-run", "only count them")
    .option("--preview <text>", "from a dry run: take only the messages that it counted")
    .option("--detach", "do not wait for the job; see signalbox job")
    .action(async (name: string, options: JobOptions) => (await import("./run-job.ts")).runJob(kind, name, options));
}

/** Each loads its code only when it runs, so that the others start without it. */
export function addMessageCommands(program: Command): void {
  const lines = "a message, or one for each line of a JSON Lines file";
  addPut(onQueue(program, "put", `put ${lines}`, QUEUE_OR_ADDRESS), "send");
  addPut(onManager(program, "publish", `publish ${lines}`).argument("<topic>", "its name"), "publish");

  onQueue(program, "receive", "take messages, print them and then ack them")
    .option("--max <number>", "how many (default: 1, or no end with --follow)", parseNumber)
    .option("--wait-seconds <number>", "wait up to this long for more (at most 60)", parseNumber)
    .option("--follow", "keep waiting until interrupted")
    .option("--raw", "print no line break after a body")
    .option("--no-ack", "leave them leased; --json gives their receipts")
    .option("--lease-seconds <number>", "how long they are leased (default: 30)", parseNumber)
    .action(async (queue: string, options: ReceiveCommandOptions) =>
      (await import("./receive.ts")).receive(queue, options),
    );

  onQueue(program, "tail", "watch messages come and go, without taking them")
    .option("--filter <condition>", "only those for which this CEL condition holds")
    .action(async (queue: string, options: TailOptions) => (await import("./tail.ts")).tail(queue, options));

  program
    .command("find")
    .description("look for any text, number or id in messages, refused requests and names")
    .argument("<text>", "such as an order number")
    .option("--max <number>", "stop after this many messages", parseNumber, 20)
    .option("--json", "print JSON")
    .action(async (text: string, options: FindOptions) => (await import("./find.ts")).find(text, options));

  program
    .command("timeline")
    .description("show where a message went, and why")
    .argument("<id>", "the message's id")
    .option("--subscription <name>", "only this subscription's copy, or why it got none")
    .option("--customer <name>", "the same for this customer's subscriptions")
    .option("--json", "print JSON")
    .action(async (id: string, options: TimelineOptions) => (await import("./timeline.ts")).timeline(id, options));

  onQueue(program, "trace", "send a probe to a queue, and print its route", QUEUE_OR_ADDRESS)
    .option("--wait-seconds <number>", "how long to wait for it to arrive", parseNumber, 30)
    .action(async (queue: string, options: TraceOptions) => (await import("./timeline.ts")).trace(queue, options));

  const cause = ["--cause <id>", "only those with this cause, from signalbox dead-letters"] as const;
  const subscription = ["--subscription <name>", "only this subscription's copies"] as const;
  addJob(program, "redrive", "put dead letters back where they came from", "SYSTEM.DEAD.LETTER")
    .option("--origin <queue>", "only those that came from this queue")
    .option("--reason <reason>", "only those with this reason, such as retriesExhausted")
    .option(...cause)
    .option(...subscription)
    .option("--target <queue>", "put them on this queue, and not where they came from");
  addJob(program, "replay", "send a time range through today's rules, as new messages").option(
    "--target <queue>",
    "put them on this queue, and not on the one they left",
  );
  addJob(program, "purge", "discard the messages that wait in a queue")
    .option(...cause)
    .option(...subscription);
}
