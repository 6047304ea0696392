import { changeSettings, previewSettings, refuseOverQuota } from "../../catalog/change-settings.ts";
import type { Draft } from "../../catalog/draft.ts";
import { defineManager, ManagerInput } from "../../catalog/managers/define-manager.ts";
import type { CallHost } from "../../delivery/webhooks/call-endpoint.ts";
import type { Caller } from "../../engine/caller.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Holding, Marks } from "../configuration/discard-messages.ts";
import { statesOf } from "../configuration/states-of.ts";
import { type Added, CheckedEdits } from "./checked-edits.ts";
import { type Command, CommandError, titleOf } from "./command.ts";
import type { CommandResult, Outcome } from "./report.ts";

/** Changes the draft only if it does not throw. */
export type Edit = (draft: Draft) => Outcome;

interface Pending {
  command: Command;
  result: CommandResult;
  edit: Edit;
}

export type Depth = Pick<QueueState, "depth" | "leased">;

/** Bounds how long one save holds the event loop and the tenant's lock. */
const EDITS_A_SAVE = 500;

export function failure(error: unknown): { outcome: "failed"; message: string; line?: number } {
  if (!(error instanceof Refusal)) throw error;
  return { outcome: "failed", message: error.message, ...(error instanceof CommandError && { line: error.line }) };
}

/** One run of a script. It saves runs of definitions together, or in a dry run gathers them all in one draft. */
export class Session {
  readonly caller: Caller<CallHost>;
  readonly manager: string;
  readonly results: CommandResult[] = [];
  /** In a dry run, the queues that would have been emptied, by name. */
  readonly cleared = new Map<string, Holding>();
  /** In a run that is bound to a dry run, how far that would have emptied each queue. */
  shown: Marks | undefined;
  /** How many messages have gone, or would have. */
  discarded = 0;
  objectsDisplayed = 0;
  readonly #rehearsal: Draft | undefined;
  readonly #pending: Pending[] = [];
  /** In a dry run, how many more objects there would be than there are. */
  #added: Added = {};

  private constructor(caller: Caller<CallHost>, manager: string, rehearsal: Draft | undefined) {
    this.caller = caller;
    this.manager = manager;
    this.#rehearsal = rehearsal;
  }

  static async open(caller: Caller<CallHost>, manager: string, dryRun: boolean): Promise<Session> {
    const rehearsal = dryRun ? await previewSettings(caller.services, caller.scope, (draft) => draft) : undefined;
    return new Session(caller, manager, rehearsal);
  }

  get dryRun(): boolean {
    return this.#rehearsal !== undefined;
  }

  async #change<T>(edit: (draft: Draft) => T): Promise<T> {
    return this.#rehearsal ? edit(this.#rehearsal) : changeSettings(this.caller.services, this.caller.scope, edit);
  }

  async createManager(): Promise<void> {
    const name = this.manager;
    await this.#change((draft) => draft.find("manager", name) ?? defineManager(draft, ManagerInput.parse({ name })));
    const changes = this.#rehearsal?.changes() ?? [];
    refuseOverQuota(this.caller.catalog, changes);
    this.#added = { objects: changes.length };
  }

  /** By name, of those queues that hold messages. */
  async depths(names: string[]): Promise<Map<string, Depth>> {
    const ids = names.flatMap((name) => this.caller.catalog.find("queue", name, this.manager)?.id ?? []);
    const depths = new Map<string, Depth>();
    for await (const [{ name }, { depth, leased }] of statesOf(this.caller, ids))
      if (depth > 0 && !this.cleared.has(name)) depths.set(name, { depth, leased });
    return depths;
  }

  async record(command: Command, step: Outcome | Edit): Promise<void> {
    const result: CommandResult = { line: command.line, command: titleOf(command), outcome: "done" };
    this.results.push(result);
    if (typeof step !== "function") Object.assign(result, step);
    else if (this.#pending.push({ command, result, edit: step }) >= EDITS_A_SAVE) await this.settled();
  }

  /** The settings after every command so far, to read. */
  async settled(): Promise<Draft> {
    await this.#save(this.#pending.splice(0));
    return this.#rehearsal ?? previewSettings(this.caller.services, this.caller.scope, (draft) => draft);
  }

  /** A save can still be refused as a whole, if a message has just arrived. Halving finds the commands to blame. */
  async #save(batch: Pending[]): Promise<void> {
    if (batch.length === 0) return;
    let outcomes: Outcome[];
    try {
      const depths = await this.depths(batch.map(({ command }) => command.name));
      outcomes = await this.#change((draft) => {
        const edits = new CheckedEdits(draft, this.caller.catalog, depths, this.#added);
        const made = batch.map(({ command, edit }) => {
          try {
            return edits.make(command, this.manager, edit);
          } catch (error) {
            return failure(error);
          }
        });
        if (this.dryRun) this.#added = edits.added;
        return made;
      });
    } catch (error) {
      outcomes = [failure(error)];
      if (batch.length > 1) {
        await this.#save(batch.slice(0, batch.length >> 1));
        return this.#save(batch.slice(batch.length >> 1));
      }
    }
    for (const [index, { result }] of batch.entries()) Object.assign(result, outcomes[index]);
  }
}
