import { Fragment, type ReactNode } from "react";

/** Terms with their values. `undefined` leaves a term out; `null` and the empty string show a dash. */
export function DescriptionList({ items }: { items: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="wrap-anywhere grid grid-cols-[minmax(6rem,min(30%,11rem))_minmax(0,1fr)] items-baseline gap-x-4 gap-y-2">
      {Object.entries(items)
        .filter(([, value]) => value !== undefined)
        .map(([term, value]) => (
          <Fragment key={term}>
            <dt className="text-muted">{term}</dt>
            <dd>{value === null || value === "" ? <span className="text-muted">—</span> : value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
