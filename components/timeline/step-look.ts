import {
  ArrowDownToLine,
  ArrowRightFromLine,
  Ban,
  Check,
  CircleHelp,
  Clock,
  Copy,
  Eraser,
  FileText,
  FileWarning,
  Forward,
  Hand,
  Hourglass,
  ListChecks,
  ListX,
  type LucideIcon,
  MailX,
  RotateCcw,
  SkipForward,
  Terminal,
  Trash2,
  TriangleAlert,
  Undo2,
  Webhook,
  Zap,
} from "lucide-react";
import { reasonLabel } from "../dead-letters/reasons.ts";
import { attemptResult } from "../endpoints/attempt-result.ts";
import { formatCount, pluralise } from "../ui/format.ts";
import type { Tone } from "../ui/tone.ts";
import type { Cause, EventOf, Step, Wait } from "./timeline-data.ts";

export interface Look {
  icon: LucideIcon;
  tone: Tone;
  title: string;
  /** What it concerned: a rule, an endpoint, a queue. */
  subject?: string | null | undefined;
  /** How it ended, in a word or a number. */
  result?: string;
}

export const levelTones: Record<Cause["level"], Tone> = {
  failed: "danger",
  held: "warning",
  doubled: "warning",
  waiting: "accent",
  done: "success",
  note: "neutral",
};

const waitLooks: Record<Wait["cause"], { title: string; tone: Tone }> = {
  delayed: { title: "Delayed", tone: "accent" },
  retry: { title: "Waiting to retry", tone: "warning" },
  group: { title: "Behind another message", tone: "accent" },
  serialized: { title: "Behind another message", tone: "accent" },
  endpoint: { title: "Waiting for an endpoint", tone: "warning" },
  unmatched: { title: "Unmatched", tone: "warning" },
  leased: { title: "With a reader", tone: "accent" },
  channel: { title: "Waiting for a channel", tone: "warning" },
  stuck: { title: "Stuck", tone: "danger" },
  deadLetter: { title: "Dead letter", tone: "danger" },
  inhibited: { title: "Receives inhibited", tone: "warning" },
  triggers: { title: "In progress", tone: "accent" },
  command: { title: "Waits for its command", tone: "accent" },
  reader: { title: "Ready for a reader", tone: "accent" },
  subscription: { title: "Waiting for its webhook", tone: "warning" },
  batch: { title: "Waiting for its batch", tone: "accent" },
  topic: { title: "In progress", tone: "accent" },
};

const sendings = {
  subscription: "Sent",
  forward: "Forwarded",
  reply: "Replied",
  command: "Command queued",
  replay: "Replayed",
};
const endpointWaits = { paused: "Endpoint paused", breaker: "Breaker open", limit: "At its limit" };
const backouts = { released: "Released", leaseExpired: "Lease expired", rolledBack: "Rolled back" };
const runEnds = { timedOut: "timed out", notStarted: "not started", refused: "refused", stopped: "stopped" };

function look(icon: LucideIcon, tone: Tone, title: string, subject?: string | null, result?: string): Look {
  return { icon, tone, title, subject, ...(result && { result }) };
}

function say(preposition: string, name: string | undefined): string | undefined {
  return name && `${preposition} ${name}`;
}

function verdictLook({ result, rule }: EventOf<"verdict">): Look {
  if (result === "matched") return look(ListChecks, "success", "Matched", rule);
  return result === "error" ? look(ListX, "danger", "Rule error", rule) : look(ListX, "neutral", "No match", rule);
}

function runLook({ outcome, program, signal, exitCode }: EventOf<"runEnded">): Look {
  const result = outcome === "succeeded" || outcome === "failed" ? (signal ?? `exit ${exitCode}`) : runEnds[outcome];
  const tone = outcome === "succeeded" ? "success" : outcome === "stopped" ? "warning" : "danger";
  return look(Terminal, tone, "Ran", program, result);
}

export function lookOf(step: Step): Look {
  switch (step.type) {
    case "arrived":
      return look(
        ArrowDownToLine,
        "accent",
        step.cause !== "put" ? "Arrived" : step.topic ? "Published" : "Put",
        say("over", step.channel) ?? say("from", step.from?.queue) ?? say("by", step.by),
      );
    case "verdict":
      return verdictLook(step);
    case "moreVerdicts":
      return look(ListX, "neutral", "No match", pluralise(step.count, "more rule"));
    case "attempt": {
      const { delivered, number, endpoint, batch, split } = step;
      const tone = delivered ? "success" : split ? "warning" : "danger";
      const subject = batch ? `in a batch of ${formatCount(batch.size)}` : say("to", endpoint);
      return look(Webhook, tone, `Attempt ${number}`, subject, attemptResult(step));
    }
    case "waiting":
      if (step.cause === "batch") return look(Hourglass, "accent", "Waited for its batch", step.endpoint);
      return step.endpoint === undefined && step.cause === "paused"
        ? look(Hourglass, "warning", "Subscription paused")
        : look(Hourglass, "warning", endpointWaits[step.cause], step.endpoint);
    case "sent":
      return look(Forward, "accent", sendings[step.as], say("to", step.to?.queue));
    case "actionFailed":
      return look(TriangleAlert, "danger", "Action failed", step.rule);
    case "published":
      return step.count > 0
        ? look(Copy, "accent", "Copied", `for ${pluralise(step.count, "subscription")}`)
        : look(ListX, "warning", "No subscription wanted it");
    case "takenOver":
      return look(RotateCcw, "warning", "Taken over", "from a lost worker");
    case "unmatched":
      return look(ListX, "warning", "No rule matched");
    case "received":
      return look(Hand, "accent", "Received", say("by", step.by));
    case "backedOut":
      return look(Undo2, "warning", backouts[step.cause], `backout ${step.backoutCount}`);
    case "retryRequested":
      return look(RotateCcw, "accent", step.topic ? "Sent again" : "Retried", say("by", step.by));
    case "skipped":
      return look(SkipForward, "warning", "Skipped", say("by", step.by));
    case "purged":
      return look(Trash2, "neutral", "Purged", say("by", step.by));
    case "erased":
      return look(Eraser, "neutral", "Erased", say("by", step.by));
    case "redriven":
      return look(RotateCcw, "accent", "Redriven", say("to", step.to?.queue));
    case "consumed":
      return step.by === "subscription"
        ? look(Check, "success", "Delivered")
        : look(Check, "success", "Consumed", say("by", step.by));
    case "discarded":
      return step.cause === "probe" ? look(Check, "success", "Probe arrived") : look(Ban, "neutral", "Discarded");
    case "deadLettered":
      return look(
        MailX,
        "danger",
        step.copy ? "Copy dead-lettered" : "Dead-lettered",
        reasonLabel(step.reason).toLowerCase(),
      );
    case "stuck":
      return look(TriangleAlert, "danger", "Stuck", reasonLabel(step.reason).toLowerCase());
    case "transferred":
      return look(ArrowRightFromLine, "accent", `Sent to ${step.toManager}`, say("over", step.channel));
    case "notAcknowledged":
      return look(FileWarning, step.cause === "notAsked" ? "neutral" : "warning", "Not acknowledged");
    case "reported":
      if (step.acknowledgement)
        return step.lost
          ? look(FileWarning, "danger", "Acknowledgement dead-lettered", step.acknowledgement)
          : look(FileText, "neutral", `Acknowledged ${step.acknowledgement}`, say("by", step.onManager));
      if (step.lost) return look(FileWarning, "danger", "Report lost");
      return step.conflict ? look(FileWarning, "warning", "Report conflict") : look(FileText, "neutral", "Report made");
    case "hop":
      return step.event === "sent"
        ? look(ArrowRightFromLine, "accent", `Sent to ${step.nextManager}`)
        : look(
            ArrowDownToLine,
            step.outcome === "deadLettered" ? "danger" : "accent",
            step.outcome === "deadLettered" ? "Dead-lettered" : "Received",
          );
    case "triggerEvent":
      return look(Zap, "accent", `Triggered on ${step.triggering}`, say("for", step.process));
    case "runStarted":
      return look(Terminal, "accent", "Running", step.program);
    case "runEnded":
      return runLook(step);
    case "now":
      return look(Clock, waitLooks[step.cause].tone, waitLooks[step.cause].title, step.endpoint ?? step.channel);
    case "unconfirmed":
      return look(CircleHelp, "warning", "Sent, no arrival reported");
  }
}
