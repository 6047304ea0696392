"use client";

import { Ellipsis, type LucideIcon } from "lucide-react";
import { DropdownMenu as Primitive } from "radix-ui";
import { createContext, type ReactElement, type ReactNode, type RefObject, use, useRef } from "react";
import { IconButton } from "./button.tsx";
import { cn } from "./cn.ts";
import { ReadOnlyContext } from "./read-only.ts";

const TriggerContext = createContext<RefObject<HTMLButtonElement | null> | null>(null);

interface DropdownMenuProps {
  /** Names the default "…" button. */
  label?: string;
  trigger?: ReactElement;
  children: ReactNode;
}

export function DropdownMenu({ label = "More actions", trigger, children }: DropdownMenuProps): ReactNode {
  const triggerRef = useRef<HTMLButtonElement>(null);
  return (
    <Primitive.Root modal={false}>
      <Primitive.Trigger asChild ref={triggerRef}>
        {trigger ?? <IconButton label={label} icon={Ellipsis} size="sm" />}
      </Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content
          align="end"
          sideOffset={4}
          collisionPadding={8}
          className="overlay max-h-(--radix-dropdown-menu-content-available-height) min-w-44 overflow-y-auto p-1"
        >
          <TriggerContext value={triggerRef}>{children}</TriggerContext>
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

interface MenuItemProps {
  onSelect: () => void;
  icon?: LucideIcon;
  destructive?: boolean;
  /** Disables it for a viewer. A destructive item always changes things. */
  changes?: boolean;
  disabled?: boolean;
  children: ReactNode;
}

export function MenuItem({
  icon: Icon,
  destructive,
  changes = destructive,
  disabled,
  onSelect,
  children,
}: MenuItemProps): ReactNode {
  const trigger = use(TriggerContext);
  const readOnly = use(ReadOnlyContext);
  return (
    <Primitive.Item
      className={cn(
        "flex h-8 cursor-pointer items-center gap-2 rounded-md px-2 outline-none data-highlighted:bg-subtle data-disabled:opacity-50",
        destructive && "text-danger",
      )}
      // Focus goes back first, so that a dialog opened from here has somewhere to return it.
      onSelect={() => {
        trigger?.current?.focus();
        onSelect();
      }}
      disabled={disabled || (changes && readOnly)}
    >
      {Icon && <Icon className={cn(!destructive && "text-muted")} />}
      {children}
    </Primitive.Item>
  );
}

export function MenuSeparator(): ReactNode {
  return <Primitive.Separator className="-mx-1 my-1 border-t" />;
}
