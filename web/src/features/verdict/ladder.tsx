import clsx from "clsx";
import { Check, Minus, X } from "lucide-react";
import type { Schemas } from "@/api/types";
import { formatColor } from "@/lib/formats";
import { amount, change } from "@/lib/numbers";

type Step = Schemas["Step"];

/** What to do, cheapest first. Each change is against the last advised step above it. */
export function Ladder({ steps }: { steps: Step[] }) {
  const longest = Math.max(...steps.map((step) => step.value)) || 1;
  return (
    <ol aria-label="Steps, cheapest first" className="text-sm">
      {steps.map((step) => {
        const Icon = step.kind === "today" ? Minus : step.advised ? Check : X;
        const taken = step.advised && step.kind !== "today";
        return (
          <li
            key={step.kind}
            className="grid grid-cols-[1rem_1fr_auto_3.5rem] items-baseline gap-x-2 border-t py-1.5 last:border-b sm:grid-cols-[1rem_1fr_7rem_4rem_3.5rem]"
          >
            <Icon
              role="img"
              aria-label={step.kind === "today" ? "Today" : taken ? "Advised" : "Not advised"}
              className={clsx("size-4 translate-y-[3px]", taken ? "text-good" : "text-muted")}
            />
            <span className="min-w-0 max-sm:contents">
              <span className={step.advised ? "font-medium" : "text-muted"}>{step.label}</span>
              {step.note && (
                <span className="order-last col-span-3 col-start-2 block text-muted text-xs">
                  {step.note}{" "}
                  {step.choice.tuned && (
                    <a href="#types" className="link">
                      See the types
                    </a>
                  )}
                </span>
              )}
            </span>
            <span aria-hidden className="max-sm:hidden">
              <span
                className={clsx("block h-2 min-w-px rounded-xs", !step.advised && "opacity-40")}
                style={{
                  width: `${(100 * step.value) / longest}%`,
                  background: formatColor(step.choice.format),
                }}
              />
            </span>
            <span className="whitespace-nowrap text-right tabular-nums">
              {amount(step.value, step.unit)}
            </span>
            <span
              className={clsx(
                "whitespace-nowrap text-right tabular-nums",
                taken && step.saving ? "font-medium text-good" : "text-muted",
              )}
            >
              {step.saving !== null && change(1 - step.saving)}
            </span>
          </li>
        );
      })}
    </ol>
  );
}
