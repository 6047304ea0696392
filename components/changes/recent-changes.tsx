"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ShownKind } from "../../server/catalog/shown-kind.ts";
import { livePages } from "../api/live.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Tag } from "../ui/state-badge.tsx";
import { authorOf, type Change } from "./authors.ts";
import { CardPages } from "./card-pages.tsx";
import { Differences } from "./differences.tsx";
import { canBePutBack, fieldsThatAre, PutBack } from "./put-back.tsx";
import { useProcedures, type Versioned } from "./use-object.ts";

interface ChangesProps {
  kind: ShownKind;
  object: Versioned;
}

function ChangeCard({
  kind,
  change,
  onPutBack,
}: {
  kind: ShownKind;
  change: Change;
  onPutBack: () => void;
}): ReactNode {
  const { action, fields, secretsChanged } = change;
  const again = fieldsThatAre(kind, change, "changedAgain");
  const undone = fields.length > 0 && !secretsChanged && fields.every(({ state }) => state === "undone");
  const putBack = fields.some(canBePutBack) && (
    <Button changes size="sm" icon={Undo2} onClick={onPutBack}>
      Put back
    </Button>
  );
  return (
    <Card
      title={`${action === "created" ? "Created" : "Changed"} by ${authorOf(change)}`}
      description={<RelativeTime at={change.at} />}
      actions={undone ? <Tag>Undone since</Tag> : putBack}
    >
      {action === "created" && <p className="text-muted">Its history begins here.</p>}
      {fields.length > 0 && <Differences kind={kind} fields={fields} />}
      {secretsChanged && <p className="text-muted">Its secrets changed. They are never shown here.</p>}
      {again && <p className="text-muted">Changed again since: {again}.</p>}
    </Card>
  );
}

/** An object's changes, the newest first, each of which can be put back. */
export function RecentChanges({ kind, object }: ChangesProps): ReactNode {
  const { name, manager } = object;
  const query = useInfiniteQuery(useProcedures(kind).changes.infiniteQueryOptions({ name, manager }, livePages));
  const [chosen, setChosen] = useState<{ change: Change; etag: string }>();
  return (
    <CardPages
      query={query}
      cards={(pages) =>
        pages.flatMap(({ changes, etag }) =>
          changes.map((change) => (
            <ChangeCard key={change.id} kind={kind} change={change} onPutBack={() => setChosen({ change, etag })} />
          )),
        )
      }
    >
      {chosen && (
        <PutBack
          kind={kind}
          object={{ ...object, etag: chosen.etag }}
          change={chosen.change}
          onClose={() => setChosen(undefined)}
        />
      )}
    </CardPages>
  );
}

/** The last tab of an object's page. */
export function changesTab(kind: ShownKind, object: Versioned): { value: string; label: string; content: ReactNode } {
  return { value: "changes", label: "Changes", content: <RecentChanges kind={kind} object={object} /> };
}
