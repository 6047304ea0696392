import type { ComponentProps, ReactNode } from "react";
import { Button } from "./button.tsx";

/** Closes a dialog whose form has given way to its result. */
export function DoneButton(props: Pick<ComponentProps<"button">, "onClick" | "autoFocus">): ReactNode {
  return (
    <div className="flex justify-end">
      <Button variant="primary" {...props}>
        Done
      </Button>
    </div>
  );
}
