import type { ReactNode } from "react";

export function HeaderList({ headers }: { headers: Record<string, string> }): ReactNode {
  return (
    <ul className="wrap-anywhere font-mono text-xs leading-5">
      {Object.entries(headers).map(([name, value]) => (
        <li key={name}>
          <span className="text-muted">{name}:</span> {value}
        </li>
      ))}
    </ul>
  );
}
