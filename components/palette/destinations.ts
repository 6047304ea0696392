import { ChartGantt, type LucideIcon, Mails, Search, UserRound } from "lucide-react";
import type { Outputs } from "../api/trpc.ts";
import { defaultManager, paths, withQuery } from "../shell/paths.ts";
import { sections } from "../shell/sections.ts";
import { objectKinds, pageOf } from "./object-kinds.ts";

export interface Destination {
  group: "Message" | "Pages" | "Names" | "Search messages";
  label: string;
  hint?: string;
  href: string;
  icon: LucideIcon;
}

const pages = [
  ...sections.flatMap((section) => section.pages),
  { label: "Messages", href: paths.messages, icon: Mails },
  { label: "Your account", href: paths.account, icon: UserRound },
];

/** A webhook-id begins with its message's id, and either may be pasted with the rest of a log line. */
const messageId = /msg_[0-9a-f]{32}/;

/** What typed text may mean, the likeliest first. `found` may be the answer to earlier text. */
export function destinationsFor(text: string, found: Outputs["monitoring"]["search"]["results"]): Destination[] {
  const wanted = text.toLowerCase();
  const id = messageId.exec(wanted)?.[0];
  if (id) return [{ group: "Message", label: id, hint: "Timeline", href: paths.message(id), icon: ChartGantt }];

  const matchingPages = pages
    .filter(({ label }) => ` ${label.toLowerCase()}`.includes(` ${wanted}`))
    .map((page): Destination => ({ group: "Pages", ...page }));
  if (!text) return matchingPages;

  const names = found
    .filter(({ name }) => name.toLowerCase().includes(wanted))
    .map((object): Destination => {
      const { label, icon } = objectKinds[object.kind];
      const hint = object.manager && object.manager !== defaultManager ? `${label} on ${object.manager}` : label;
      return { group: "Names", label: object.name, hint, href: pageOf(object), icon };
    });
  const searches = Object.entries({ label: "By label", correlationId: "By correlation id" }).map(
    ([by, hint]): Destination => ({
      group: "Search messages",
      label: text,
      hint,
      href: withQuery(paths.messages, { by, q: text }),
      icon: Search,
    }),
  );
  return [...matchingPages, ...names, ...searches];
}
