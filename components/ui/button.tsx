import { LoaderCircle, type LucideIcon } from "lucide-react";
import Link from "next/link";
import { type ComponentProps, type ReactNode, use } from "react";
import { cn } from "./cn.ts";
import { ReadOnlyContext } from "./read-only.ts";

const variants = {
  primary: "bg-accent text-on-solid shadow-xs hover:bg-accent/90",
  secondary: "border border-line-strong bg-surface text-ink shadow-xs hover:bg-subtle",
  ghost: "text-muted hover:bg-subtle hover:text-ink",
  danger: "bg-danger text-on-solid shadow-xs hover:bg-danger/90",
};

const sizes = { sm: "h-7 px-2 text-xs [&>svg]:size-3.5", md: "h-8 px-3 text-sm max-sm:h-9" };

interface Look {
  variant?: keyof typeof variants;
  size?: keyof typeof sizes;
  icon?: LucideIcon;
  className?: string;
}

function classesOf({ variant = "secondary", size = "md", className }: Look): string {
  return cn(
    "inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium disabled:pointer-events-none disabled:opacity-50",
    variants[variant],
    sizes[size],
    className,
  );
}

type ButtonProps = ComponentProps<"button"> &
  Look & {
    pending?: boolean;
    /** Disables it for a viewer. Primary and danger buttons change things unless they say otherwise. */
    changes?: boolean;
  };

export function Button({
  variant,
  size,
  icon: Icon,
  className,
  pending,
  changes = variant === "primary" || variant === "danger",
  disabled,
  onClick,
  children,
  ...props
}: ButtonProps): ReactNode {
  const readOnly = use(ReadOnlyContext);
  return (
    // A pending button is not `disabled`, which would throw keyboard focus back to the top of the page.
    <button
      type="button"
      className={classesOf({ variant, size, className })}
      disabled={disabled || (changes && readOnly)}
      aria-disabled={pending || undefined}
      onClick={pending ? (event) => event.preventDefault() : onClick}
      {...props}
    >
      {pending ? <LoaderCircle className="motion-safe:animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  className,
  ...props
}: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return (
    <Button
      variant="ghost"
      aria-label={label}
      title={label}
      className={cn("aspect-square px-0", className)}
      {...props}
    />
  );
}

export function ButtonLink({
  variant,
  size,
  icon: Icon,
  className,
  children,
  ...props
}: ComponentProps<typeof Link> & Look): ReactNode {
  return (
    <Link className={classesOf({ variant, size, className })} {...props}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}
