import { Ban, ChartGantt, type LucideIcon, Mail, Mails, Search, UserRound } from "lucide-react";
import type { Outputs } from "../api/trpc.ts";
import { type BrowsedMessage, stateLookOf } from "../messages/message-states.ts";
import { messageIdIn } from "../messages/use-message-search.ts";
import { defaultManager, paths, withQuery } from "../shell/paths.ts";
import { sections } from "../shell/sections.ts";
import { objectKinds, pageOf } from "./object-kinds.ts";

export interface Destination {
  group: "Message" | "Pages" | "Names" | "Messages" | "Refused requests" | "Search messages";
  label: string;
  hint?: string;
  href: string;
  icon: LucideIcon;
  at?: string;
  /** For a second line: a message's excerpt, or plain text. */
  message?: BrowsedMessage;
  detail?: string;
}

const pages = [
  ...sections.flatMap((section) => section.pages),
  { label: "Messages", href: paths.messages, icon: Mails },
  { label: "Your account", href: paths.account, icon: UserRound },
];

/** What the text names by itself: a message by its id, or pages. */
export function directDestinations(text: string): Destination[] {
  const id = messageIdIn(text);
  if (id) return [{ group: "Message", label: id, hint: "Timeline", href: paths.message(id), icon: ChartGantt }];
  return pages
    .filter(({ label }) => ` ${label.toLowerCase()}`.includes(` ${text.toLowerCase()}`))
    .map((page) => ({ group: "Pages", ...page }));
}

/** `found` may be the answer to earlier text. */
export function namedDestinations(text: string, found: Outputs["monitoring"]["search"]["results"]): Destination[] {
  return found
    .filter(({ name }) => name.toLowerCase().includes(text.trim().toLowerCase()))
    .map((object) => {
      const { label, icon } = objectKinds[object.kind];
      const hint = object.manager && object.manager !== defaultManager ? `${label} on ${object.manager}` : label;
      return { group: "Names", label: object.name, hint, href: pageOf(object), icon };
    });
}

export function messageDestination(message: BrowsedMessage): Destination {
  const { id, label, queue, sentAt } = message;
  const hint = `${stateLookOf(message).label} · ${queue}`;
  return { group: "Messages", label: label || id, hint, href: paths.message(id), icon: Mail, at: sentAt, message };
}

export function refusedDestinations(
  text: string,
  { refusals, nextCursor }: Outputs["refusals"]["list"],
): Destination[] {
  const group = "Refused requests";
  const found = refusals.map(
    ({ id, at, cause, status, sender, bodyStart }): Destination => ({
      ...{ group, at, icon: Ban, href: withQuery(paths.refusals, { id }) },
      label: cause,
      hint: `${status} · ${sender.name}`,
      detail: bodyStart ?? undefined,
    }),
  );
  const href = withQuery(paths.refusals, { text });
  return nextCursor ? [...found, { group, label: "More refused requests", href, icon: Search }] : found;
}

/** Ways to search messages for the text. An exact label or correlation id has an index, so those answer at once. */
export function searchDestinations(text: string): Destination[] {
  const kinds = { text: "Anywhere", label: "By exact label", correlationId: "By exact correlation id" };
  return Object.entries(kinds).map(([by, hint]) => ({
    ...{ group: "Search messages", label: text, hint, icon: Search },
    href: withQuery(paths.messages, { by: by === "text" ? undefined : by, q: text }),
  }));
}
