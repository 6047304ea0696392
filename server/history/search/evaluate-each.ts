import { setImmediate } from "node:timers/promises";
import { hasLargeBody } from "../../expressions/large-body.ts";
import { createSubject, type MessageFacts, type Subject } from "../../expressions/subject.ts";
import { asBuffer, type Threads, threadTask } from "../../platform/threads.ts";

/** What is copied to a thread at once, unless one body is larger. The copy holds the event loop for about 1 ms. */
const COPIED_BYTES = 2 ** 20;
const COPIED_QUESTIONS = 250;
/** A thread answers after this long with what it has, so that other work gets a turn and the caller can stop. */
const TURN_MS = 250;
/** A page has up to 1,000 small bodies, so other requests are let in between them. */
const ON_LOOP_MS = 1;

/** Something to be worked out about one message. It must be plain data, so that it can be copied to a thread. */
export interface Question {
  facts: MessageFacts;
}

/** `answer` must be exported under its own name from the module at `moduleUrl`. */
export interface Evaluator<Q extends Question, Answer> {
  moduleUrl: string;
  answer: (question: Q, subject: Subject) => Answer;
}

/** Questions about one message share a subject while they follow each other, so its body is parsed once for them. */
function answerer<Q extends Question, Answer>(answer: Evaluator<Q, Answer>["answer"]): (question: Q) => Answer {
  let last: { facts: MessageFacts; subject: Subject } | undefined;
  return (question) => {
    const { facts } = question;
    if (last?.facts !== facts) last = { facts, subject: createSubject({ ...facts, body: asBuffer(facts.body) }) };
    return answer(question, last.subject);
  };
}

/** Runs in a thread. The first answer does not count towards the turn, since the next turn would parse its body again. */
export async function answerSome(job: { moduleUrl: string; name: string; questions: Question[] }): Promise<unknown[]> {
  const answer = answerer((await import(job.moduleUrl))[job.name]);
  const answers: unknown[] = [];
  let until: number | undefined;
  for (const question of job.questions) {
    answers.push(answer(question));
    until ??= performance.now() + TURN_MS;
    if (performance.now() > until) break;
  }
  return answers;
}

const answerSomeTask = threadTask(import.meta.url, answerSome);

function nextToCopy<Q extends Question>(questions: Q[], from: number): Q[] {
  const next = questions.slice(from, from + COPIED_QUESTIONS);
  let bytes = 0;
  const over = next.findIndex(({ facts }, index) => {
    if (facts === next[index - 1]?.facts) return false;
    bytes += facts.body.length;
    return index > 0 && bytes > COPIED_BYTES;
  });
  return over < 0 ? next : next.slice(0, over);
}

/**
 * Gives the answers in order, for as long as the caller asks. Small bodies are evaluated on the event
 * loop while the tenant's allowance lasts, and all else in a thread.
 */
export async function* evaluateEach<Q extends Question, Answer>(
  threads: Threads,
  tenantId: number,
  { moduleUrl, answer }: Evaluator<Q, Answer>,
  questions: Q[],
): AsyncGenerator<Answer, void> {
  const answerHere = answerer(answer);
  const began = performance.now();
  let pauseAt = began + ON_LOOP_MS;
  for (let done = 0; done < questions.length; ) {
    const question = questions[done] as Q;
    if (hasLargeBody(question.facts) || !threads.onLoop.remains(tenantId)) {
      const job = { moduleUrl, name: answer.name, questions: nextToCopy(questions, done) };
      const answers = await threads.run(tenantId, answerSomeTask, job, began);
      done += answers.length;
      yield* answers as Answer[];
    } else if (performance.now() > pauseAt) {
      await setImmediate();
      pauseAt = performance.now() + ON_LOOP_MS;
    } else {
      done++;
      yield threads.onLoop.spendOn(tenantId, () => answerHere(question));
    }
  }
}
