import { useUrlState } from "../api/use-url-state.ts";
import { type Reason, reasons } from "../dead-letters/reasons.ts";
import { stateOptions } from "./message-states.ts";

export const noFilters = {
  by: "label",
  q: "",
  state: "any",
  from: "",
  to: "",
  filter: "",
  reason: "",
  origin: "",
  cause: "",
};

export const searchKeys = [
  { value: "label", label: "Label" },
  { value: "id", label: "Message id" },
  { value: "correlationId", label: "Correlation id" },
  { value: "group", label: "Group" },
] as const;

export type MessageSearch = Partial<
  Record<(typeof searchKeys)[number]["value"] | "from" | "to" | "filter" | "origin" | "cause", string>
> & {
  state: (typeof stateOptions)[number]["value"];
  reason?: Reason;
};

/** The filters in the URL, as the API takes them. */
export function useMessageSearch(): { search: MessageSearch; narrowed: boolean } {
  const [{ by, q, state, reason, ...texts }] = useUrlState(noFilters);
  const key = /^msg_[0-9a-f]{32}$/.test(q.trim())
    ? "id"
    : (searchKeys.find(({ value }) => value === by)?.value ?? "label");
  const given = Object.entries({
    ...texts,
    [key]: key === "id" ? q.trim() : q,
    reason: Object.hasOwn(reasons, reason) ? reason : "",
  }).filter(([, value]) => value.trim());
  const chosen = stateOptions.find(({ value }) => value === state)?.value ?? "any";
  return { search: { ...Object.fromEntries(given), state: chosen }, narrowed: given.length > 0 || chosen !== "any" };
}
