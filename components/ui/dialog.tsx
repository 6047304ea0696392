"use client";

import { Building2, X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { type ReactNode, use, useCallback, useRef } from "react";
import { TenantContext } from "../shell/tenant-context.ts";
import { IconButton } from "./button.tsx";
import { cn } from "./cn.ts";
import { CountUnsaved, mayDiscard, useCountUnsaved } from "./unsaved-input.ts";

export interface DialogProps {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  title: string;
  description?: ReactNode;
  wide?: boolean;
  /** Mounted only while open, so a form inside starts afresh each time. */
  children: ReactNode;
}

function Modal({
  open,
  onOpenChange,
  title,
  description,
  className,
  children,
}: DialogProps & { className: string }): ReactNode {
  const content = useRef<HTMLDivElement>(null);
  const opener = useRef<Element>(null);
  const tenant = use(TenantContext);
  // Not state, because Escape can follow the first keystroke sooner than another render does.
  const unsaved = useRef(0);
  const countUnsaved = useCountUnsaved(
    useCallback((change: number) => {
      unsaved.current += change;
    }, []),
  );
  // For Escape and the cross. A form's Cancel says what it does, and closes the dialog itself.
  const dismiss = (): void => {
    if (mayDiscard(unsaved.current > 0)) onOpenChange(false);
  };
  return (
    <Primitive.Root open={open} onOpenChange={dismiss}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-50 bg-scrim" />
        <Primitive.Content
          ref={content}
          className={cn("fixed z-50 flex flex-col bg-raised shadow-overlay outline-none", className)}
          {...(description ? {} : { "aria-describedby": undefined })}
          // Radix returns focus only to its own trigger, and these open from menus, rows and the URL.
          onOpenAutoFocus={() => {
            opener.current = document.activeElement;
          }}
          onCloseAutoFocus={() => opener.current instanceof HTMLElement && opener.current.focus()}
          // A stray click must not throw away what was typed, or a secret that is shown only once.
          onInteractOutside={(event) =>
            content.current?.querySelector("form, [data-shown-once]") && event.preventDefault()
          }
        >
          <div className="space-y-1 py-4 pr-12 pl-5">
            {/* A dialog hides the page that names the tenant, and is where things are changed and destroyed. */}
            {tenant && (
              <p className="flex gap-1.5 text-muted text-xs">
                <Building2 className="mt-0.5 size-3" />
                <span className="wrap-anywhere min-w-0">
                  Tenant <strong className="font-semibold text-ink">{tenant}</strong>
                </span>
              </p>
            )}
            <Primitive.Title className="wrap-anywhere font-semibold text-base tracking-tight">{title}</Primitive.Title>
            {description && (
              <Primitive.Description className="wrap-anywhere text-muted">{description}</Primitive.Description>
            )}
          </div>
          <CountUnsaved value={countUnsaved}>{children}</CountUnsaved>
          <IconButton label="Close" icon={X} size="sm" className="absolute top-3.5 right-3" onClick={dismiss} />
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

function Body({ children }: { children: ReactNode }): ReactNode {
  return <div className="min-h-0 space-y-4 overflow-y-auto px-5 pt-1 pb-5">{children}</div>;
}

export function Dialog({ wide, children, ...props }: DialogProps): ReactNode {
  return (
    <Modal
      {...props}
      className={cn(
        "inset-x-3 top-[6dvh] mx-auto max-h-[88dvh] rounded-xl border motion-safe:animate-appear",
        wide ? "max-w-3xl" : "max-w-lg",
      )}
    >
      <Body>{children}</Body>
    </Modal>
  );
}

/** A panel from the right edge, for the selected row or a long form. */
export function Sheet({ wide, children, ...props }: DialogProps): ReactNode {
  return (
    <Modal {...props} className={cn("inset-y-0 right-0 w-full border-l", wide ? "max-w-3xl" : "max-w-xl")}>
      <Body>{children}</Body>
    </Modal>
  );
}

/** A narrow panel from the left edge, for navigation. */
export function Drawer(props: DialogProps): ReactNode {
  return <Modal {...props} className="inset-y-0 left-0 w-72 border-r" />;
}
