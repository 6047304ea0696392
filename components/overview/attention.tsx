import { ChevronRight, CircleCheck } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import type { Outputs } from "../api/trpc.ts";
import { paths } from "../shell/paths.ts";
import { type Concern, pageOfConcern } from "../status/page-of-concern.ts";
import { type Status, StatusBadge } from "../status/status-badge.tsx";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";

type Overview = Outputs["monitoring"]["overview"];

interface Item {
  id: string;
  state: Status["state"];
  severity: Concern["severity"];
  summary: string;
  since: string | null;
  href: string;
}

const shownAtFirst = 6;

function concernItem(concern: Concern): Item {
  const { type, severity, summary, since, kind, name, manager } = concern;
  // A tenant can be at two quotas at once.
  const id = kind === "tenant" ? summary : `${type} ${kind} ${name} ${manager}`;
  return { id, state: type, severity, summary, since, href: pageOfConcern(concern) };
}

function alertItem({ name, count, subjects, firedAt }: Overview["alerts"][number]): Item {
  const others = count > 1 ? ` and ${count - 1} more` : "";
  const summary = `The alert "${name}" is firing for "${subjects[0]?.name}"${others}.`;
  return { id: name, state: "firing", severity: "danger", summary, since: firedAt, href: paths.alert(name) };
}

function Row({ state, severity, summary, since, href }: Item): ReactNode {
  return (
    <li>
      <Link
        href={href}
        prefetch={false}
        className="-outline-offset-2 flex flex-wrap items-center gap-x-3 gap-y-1 px-4 py-2.5 hover:bg-subtle"
      >
        <span className="w-38 max-sm:flex-1">
          <StatusBadge state={state} severity={severity} />
        </span>
        <span className="wrap-anywhere min-w-0 max-sm:order-last max-sm:w-full sm:flex-1">{summary}</span>
        <span className="text-muted text-xs">{since && <RelativeTime at={since} />}</span>
        <ChevronRight className="size-3.5 text-muted" />
      </Link>
    </li>
  );
}

export function Attention({ overview }: { overview: Overview }): ReactNode {
  const [all, setAll] = useState(false);
  const items = [...overview.alerts.map(alertItem), ...overview.attention.map(concernItem)];
  if (items.length === 0) {
    return (
      <div className="flex items-center gap-3 rounded-lg border bg-surface px-4 py-3">
        <span className="rounded-full bg-success-soft p-2 text-success">
          <CircleCheck />
        </span>
        <div>
          <h2 className="font-semibold">Nothing needs attention</h2>
          <p className="text-muted">Nothing is known to be failing, refusing, held up or at a quota.</p>
        </div>
      </div>
    );
  }
  const more = items.length > shownAtFirst && (
    <Button size="sm" onClick={() => setAll(!all)}>
      {all ? "Show fewer" : `Show all ${items.length}`}
    </Button>
  );
  return (
    <Card flush title="Needs attention" actions={more}>
      <ul className="divide-y">
        {items.slice(0, all ? undefined : shownAtFirst).map((item) => (
          <Row key={item.id} {...item} />
        ))}
      </ul>
    </Card>
  );
}
