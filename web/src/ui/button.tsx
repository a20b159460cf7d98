import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

const VARIANTS = {
  primary: "bg-ink text-surface hover:bg-ink/85",
  plain: "border border-edge bg-surface hover:bg-sunken",
  quiet: "text-muted hover:bg-sunken hover:text-ink",
  danger: "bg-bad text-surface hover:bg-bad/85",
};
const SIZES = { sm: "h-7 px-2 text-sm", md: "h-8 px-3 text-sm", lg: "h-10 px-5 text-base" };

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
}

/** For a link that should look like a button. */
export function buttonClass({ variant = "plain", size = "md" }: Look = {}): string {
  return clsx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md",
    "font-medium disabled:opacity-50",
    VARIANTS[variant],
    SIZES[size],
  );
}

interface ButtonProps extends ComponentProps<"button">, Look {
  icon?: LucideIcon;
  busy?: boolean;
}

export function Button({ variant, size, icon, busy, className, children, ...rest }: ButtonProps) {
  const Icon = busy ? LoaderCircle : icon;
  return (
    <button
      type="button"
      {...rest}
      disabled={busy || rest.disabled}
      className={clsx(buttonClass({ variant, size }), className)}
    >
      {Icon && <Icon aria-hidden className={clsx("size-3.5", busy && "animate-spin")} />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { icon: LucideIcon; label: string }) {
  return <Button variant="quiet" size="sm" aria-label={label} title={label} {...rest} />;
}
