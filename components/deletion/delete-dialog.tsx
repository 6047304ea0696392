"use client";

import Link from "next/link";
import { type ReactNode, useState } from "react";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { usePreview } from "../api/use-preview.ts";
import { paths } from "../shell/paths.ts";
import { Callout } from "../ui/callout.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { pluralise } from "../ui/format.ts";
import { qualifiedName } from "../ui/qualified-name.ts";

type Usage = NonNullable<Outputs["queues"]["delete"]["usage"]>;
type Kind = Usage["users"][number]["kind"];

export interface Deletable {
  noun: Kind;
  name: string;
  manager?: string;
  consequence: string;
  /** If the request accepts them, pass these on: the server then deletes only if it is still used as was shown. */
  onDelete: (confirmed: { force?: boolean; preview?: string }) => Promise<unknown>;
}

/** The kinds that other objects can use, or that take something with them. */
const routers: Partial<Record<Kind, string>> = {
  queue: "queues",
  topic: "topics",
  subscription: "subscriptions",
  customer: "customers",
  process: "processes",
  channel: "channels",
  manager: "managers",
  endpoint: "endpoints",
  rule: "rules",
};

function Users({ usage: { users, moreUsers, deadLetters } }: { usage: Usage }): ReactNode {
  return (
    <Callout tone="warning" title="It is in use">
      <ul className="max-h-60 list-disc space-y-0.5 overflow-y-auto pl-4">
        {users.map(({ kind, name, manager, how }) => (
          <li key={`${kind} ${name} ${manager} ${how}`}>
            The {kind}{" "}
            <Link href={paths[kind](name, { manager })} prefetch={false} className="link">
              {qualifiedName(name, manager)}
            </Link>{" "}
            {how}.
          </li>
        ))}
        {moreUsers > 0 && <li>It is used by {pluralise(moreUsers, "other object")}.</li>}
        {deadLetters > 0 && (
          <li>
            <Link href={paths.deadLetters} prefetch={false} className="link">
              {pluralise(deadLetters, "dead letter")}
            </Link>{" "}
            came from it. Dead letters stay, and can be redriven to another queue.
          </li>
        )}
      </ul>
      {users.length + moreUsers > 0 && (
        <p className="mt-1">Once it is gone, what uses it no longer works as it does now.</p>
      )}
    </Callout>
  );
}

function Discards({ noun, subscriptions, messages }: { noun: Kind } & NonNullable<Usage["discards"]>): ReactNode {
  const others = noun === "customer" && subscriptions > 0;
  if (!others && messages === 0) return null;
  return (
    <Callout tone="warning" title="What goes with it">
      <ul className="list-disc space-y-0.5 pl-4">
        {others && <li>{pluralise(subscriptions, "subscription")}.</li>}
        {messages > 0 && (
          <li>{pluralise(messages, "waiting copy", "waiting copies")}, which will never be delivered.</li>
        )}
      </ul>
    </Callout>
  );
}

/** Shows what uses the object, or keeps it from being deleted, before the click. */
export function DeleteDialog({ onClose, ...latest }: Deletable & { onClose: () => void }): ReactNode {
  // As it was when the dialog opened, so that a refresh behind it cannot change what is confirmed.
  const [{ noun, name, manager, consequence, onDelete }] = useState(latest);
  const router = routers[noun];
  // Every kind's dry run has the same input and answer, so the types of the one for queues stand for all.
  const options = useTRPC()[(router ?? "queues") as "queues"].delete.mutationOptions();
  const { shown, failure, askAgain, confirm } = usePreview(options, router ? { name, manager } : null);
  const usage = shown?.usage;
  const force = usage !== undefined && usage.users.length + usage.moreUsers + usage.deadLetters > 0;
  const [tried, setTried] = useState(false);
  // For when there is no dry run to confirm. Without `force`, the server refuses to delete an object that is in use.
  const tryUnforced = (): Promise<unknown> => {
    setTried(true);
    return onDelete({}).catch((refusal: unknown) => {
      askAgain();
      throw refusal;
    });
  };
  return (
    <ConfirmDialog
      open
      onOpenChange={onClose}
      title={`Delete ${qualifiedName(name, manager)}?`}
      description={consequence}
      verb={force ? `Delete ${noun} anyway` : `Delete ${noun}`}
      onConfirm={() => (shown ? confirm(({ preview }) => onDelete({ force, preview })) : tryUnforced())}
    >
      {force && <Users usage={usage} />}
      {usage?.discards && <Discards noun={noun} {...usage.discards} />}
      {failure && !tried && <Callout tone="danger">{failure}</Callout>}
    </ConfirmDialog>
  );
}
