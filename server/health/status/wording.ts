import { counted } from "../../../common/counted.ts";
import type { Entry } from "../../catalog/kinds.ts";
import { MAIN_MANAGER } from "../../catalog/names.ts";

export function inWords(milliseconds: number): string {
  const units = [
    ["day", 86_400],
    ["hour", 3600],
    ["minute", 60],
  ] as const;
  const [unit, seconds] = units.find(([, length]) => milliseconds >= 2000 * length) ?? ["second", 1];
  return counted(Math.floor(milliseconds / 1000 / seconds), unit);
}

/** A sentence to append, or nothing if no message waits. */
export function waiting(messages: number): string {
  return messages > 0 ? ` ${counted(messages, "message")} ${messages === 1 ? "waits" : "wait"}.` : "";
}

/** Such as: queue "orders" on "PARIS". */
export function titleOf({ kind, name, manager }: Pick<Entry, "name" | "manager"> & { kind: string }): string {
  return `${kind} "${name}"${manager && manager !== MAIN_MANAGER ? ` on "${manager}"` : ""}`;
}
