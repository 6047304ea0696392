import type { ReactNode } from "react";
import { reasonLabel } from "../dead-letters/reasons.ts";
import { CustomerLink, MessageLink, NameLink, PlaceLink } from "../messages/links.tsx";
import { Code } from "../ui/code-block.tsx";
import { formatCount, formatExactTime } from "../ui/format.ts";
import { RelativeTime } from "../ui/relative-time.tsx";
import type { Step } from "./timeline-data.ts";

type Facts = Record<string, ReactNode>;

function time(at: string | null | undefined): ReactNode {
  return at ? <RelativeTime at={at} /> : undefined;
}

function message(id: string | null): ReactNode {
  return id ? <MessageLink id={id} /> : undefined;
}

function queue(place: { queue: string; manager: string; topic?: boolean } | null): ReactNode {
  return place ? <PlaceLink {...place} /> : undefined;
}

/** The objects that took part. */
function parties(step: Step, manager: string): Facts {
  const link = (
    kind: "trigger" | "rule" | "endpoint" | "channel" | "process" | "subscription",
    on?: string,
  ): ReactNode => {
    const name = (step as Partial<Record<typeof kind, string | null>>)[kind];
    return name ? <NameLink kind={kind} name={name} manager={on} /> : undefined;
  };
  return {
    Subscription: link("subscription", manager),
    Trigger: link("trigger", manager),
    Rule: link("rule"),
    Endpoint: link("endpoint"),
    Channel: link("channel", manager),
    Process: link("process", manager),
  };
}

function particulars(step: Step): Facts {
  switch (step.type) {
    case "arrived":
      return {
        From: queue(step.from) ?? step.fromManager,
        By: step.by,
        Schedule: step.schedule && <NameLink kind="schedule" {...step.schedule} />,
        Through: step.via?.map(({ name }) => name).join(", ") || undefined,
        "Delayed until": time(step.delayedUntil),
      };
    case "published":
      return {
        For: step.customer ? <CustomerLink name={step.customer} /> : "No customer",
        "Got a copy": formatCount(step.count),
        "Other label or customer": step.others > 0 ? formatCount(step.others) : undefined,
        "Condition not met": step.declined > 0 ? formatCount(step.declined) : undefined,
      };
    case "verdict":
      return { "Rule version": step.version };
    case "attempt":
      return {
        "Item id": step.batch && <Code>{step.webhookId}</Code>,
        "Webhook id": <Code>{step.batch?.id ?? step.webhookId}</Code>,
        "Next try": time(step.retryAt),
      };
    case "received":
      return { By: step.by, From: step.address };
    case "sent":
      return { To: queue(step.to), "New message": message(step.childId) };
    case "redriven":
      return { To: queue(step.to) };
    case "deadLettered":
      return { Reason: reasonLabel(step.reason), To: queue(step.to) };
    case "reported":
      return { [step.acknowledgement ? "Acknowledgement" : "Report"]: message(step.childId) };
    case "hop":
      return { "Its clock": formatExactTime(step.reportedAt), "Hop count": step.hops, Report: message(step.childId) };
    case "triggerEvent":
      return {
        "Initiation queue": queue({ queue: step.initiationQueue, manager: step.manager }),
        "Trigger message": message(step.triggerMessageId),
      };
    case "runStarted":
      return { Monitor: step.monitor, Run: step.number };
    case "runEnded":
      return { Monitor: step.monitor, Run: step.number, "Next try": time(step.retryAt) };
    case "now":
      return { "Wait ends": time(step.until), Expires: time(step.expiresAt) };
    case "unconfirmed":
      return { Destination: step.targetQueue, "Hop count": step.hop };
    default:
      return {};
  }
}

export function factsOf(step: Step, manager: string): Facts {
  return { ...parties(step, manager), ...particulars(step) };
}
