import type { ComponentProps, ReactNode } from "react";
import { NameLink } from "../messages/links.tsx";

/** Links to several objects, with commas between. */
export function NameLinks({ to }: { to: ComponentProps<typeof NameLink>[] }): ReactNode {
  return to.map((object, index) => (
    <span key={`${object.kind} ${object.name} ${object.manager}`}>
      {index > 0 && ", "}
      <NameLink {...object} />
    </span>
  ));
}
