"use client";

import { Ellipsis, type LucideIcon } from "lucide-react";
import { DropdownMenu as Primitive } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { IconButton } from "./button.tsx";
import { cn } from "./cn.ts";

interface DropdownMenuProps {
  /** Names the default "…" button. */
  label?: string;
  trigger?: ReactElement;
  children: ReactNode;
}

export function DropdownMenu({ label = "More actions", trigger, children }: DropdownMenuProps): ReactNode {
  return (
    <Primitive.Root modal={false}>
      <Primitive.Trigger asChild>{trigger ?? <IconButton label={label} icon={Ellipsis} size="sm" />}</Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content
          align="end"
          sideOffset={4}
          collisionPadding={8}
          className="overlay max-h-(--radix-dropdown-menu-content-available-height) min-w-44 overflow-y-auto p-1"
        >
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

interface MenuItemProps {
  onSelect: () => void;
  icon?: LucideIcon;
  destructive?: boolean;
  disabled?: boolean;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, destructive, children, ...props }: MenuItemProps): ReactNode {
  return (
    <Primitive.Item
      className={cn(
        "flex h-8 cursor-pointer items-center gap-2 rounded-md px-2 outline-none data-highlighted:bg-subtle data-disabled:opacity-50",
        destructive && "text-danger",
      )}
      {...props}
    >
      {Icon && <Icon className={cn(!destructive && "text-muted")} />}
      {children}
    </Primitive.Item>
  );
}

export function MenuSeparator(): ReactNode {
  return <Primitive.Separator className="-mx-1 my-1 border-t" />;
}
