import { reflect } from "@bufbuild/protobuf/reflect";
import { TimestampSchema, timestampFromMs } from "@bufbuild/protobuf/wkt";
import { Budget, LimitExceeded } from "./budget.ts";
import type { Names, Subject } from "./subject.ts";
import { type Failure, failed, type Result, type Value } from "./values.ts";
import type { variables } from "./vocabulary.ts";

/** The state of one rule's conditions, or one template, running on one message. */
export class Evaluation extends Budget {
  readonly subject: Subject;
  readonly names: Names;
  /** The current item of each enclosing loop, outermost first. */
  readonly items: Value[] = [];

  constructor(subject: Subject, names: Names) {
    super(subject.size);
    this.subject = subject;
    this.names = names;
  }
}

export type Program = (evaluation: Evaluation) => Result;

export function failureOf(error: unknown): Failure {
  return failed(error instanceof LimitExceeded ? error.message : `Evaluation failed: ${String(error).slice(0, 200)}`);
}

function timestamp(milliseconds: number, budget: Budget): Value {
  budget.spend(50);
  return reflect(TimestampSchema, timestampFromMs(milliseconds));
}

const readers: Record<(typeof variables)[number]["name"], Program> = {
  json: ({ subject }) => subject.json,
  xml: ({ subject }) => subject.xml,
  form: ({ subject }) => subject.form,
  query: ({ subject }) => subject.query,
  text: ({ subject }) => subject.text,
  body: ({ subject }) => subject.body,
  size: ({ subject }) => BigInt(subject.size),
  contentType: ({ subject }) => subject.facts.contentType,
  id: ({ subject }) => subject.facts.id,
  label: ({ subject }) => subject.facts.label,
  priority: ({ subject }) => BigInt(subject.facts.priority),
  group: ({ subject }) => subject.facts.group,
  correlationId: ({ subject }) => subject.facts.correlationId,
  customer: ({ subject }) => subject.facts.customer ?? null,
  appSpecific: ({ subject }) => BigInt(subject.facts.appSpecific),
  replyTo: ({ subject }) => subject.facts.replyTo,
  headers: ({ subject }) => subject.facts.headers,
  class: ({ subject }) => subject.facts.class,
  source: ({ subject }) => subject.facts.source,
  sentAt: (evaluation) => timestamp(evaluation.subject.facts.sentAt, evaluation),
  arrivedAt: (evaluation) => timestamp(evaluation.subject.facts.arrivedAt, evaluation),
  backoutCount: ({ subject }) => BigInt(subject.facts.backoutCount),
  hops: ({ subject }) => BigInt(subject.facts.hops),
  deadLetter: ({ subject }) => subject.facts.deadLetter,
  queue: ({ subject }) => subject.facts.queue,
  manager: ({ subject }) => subject.facts.manager,
  trigger: ({ names }) => names.trigger,
  rule: ({ names }) => names.rule,
};

export const variableReaders: ReadonlyMap<string, Program> = new Map(Object.entries(readers));
