import { useUrlState } from "../api/use-url-state.ts";
import { type Reason, reasons } from "../dead-letters/reasons.ts";
import { stateOptions } from "./message-states.ts";

export const noFilters = {
  by: "text",
  q: "",
  state: "any",
  from: "",
  to: "",
  filter: "",
  reason: "",
  origin: "",
  cause: "",
  subscription: "",
  customer: "",
};

export const searchKeys = [
  { value: "text", label: "Anything" },
  { value: "label", label: "Label" },
  { value: "id", label: "Message id" },
  { value: "correlationId", label: "Correlation id" },
  { value: "group", label: "Group" },
] as const;

export type MessageSearch = Partial<
  Record<
    (typeof searchKeys)[number]["value"] | "from" | "to" | "filter" | "origin" | "cause" | "subscription" | "customer",
    string
  >
> & {
  state: (typeof stateOptions)[number]["value"];
  reason?: Reason;
};

/** A webhook-id begins with its message's id, and either may be pasted with the rest of a log line. */
export function messageIdIn(text: string): string | undefined {
  return /msg_[0-9a-f]{32}/.exec(text.toLowerCase())?.[0];
}

/** The filters in the URL, as the API takes them. */
export function useMessageSearch(): { search: MessageSearch; narrowed: boolean } {
  const [{ by, q, state, reason, ...texts }] = useUrlState(noFilters);
  const key = searchKeys.find(({ value }) => value === by)?.value ?? "text";
  const given = Object.entries({
    ...texts,
    [key]: key === "id" || key === "text" ? (messageIdIn(q) ?? q.trim()) : q,
    reason: Object.hasOwn(reasons, reason) ? reason : "",
  }).filter(([, value]) => value.trim());
  const chosen = stateOptions.find(({ value }) => value === state)?.value ?? "any";
  return { search: { ...Object.fromEntries(given), state: chosen }, narrowed: given.length > 0 || chosen !== "any" };
}
