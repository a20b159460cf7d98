import clsx from "clsx";
import { Download } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { IconButton } from "@/ui/button";
import { CardHeader } from "@/ui/layout";
import { Menu, MenuItem } from "@/ui/menu";
import { saveChart } from "./export";

interface ChartCardProps {
  title: string;
  /** Where the figures come from, such as an environment. Tells apart charts of one title. */
  source?: string;
  caption: string;
  badge?: ReactNode;
  /** Shown in place of the chart while there is nothing to draw. */
  placeholder?: ReactNode;
  footer?: ReactNode;
  className?: string;
  children: ReactNode;
}

/** A titled chart that can be saved as SVG or PNG. */
export function ChartCard(props: ChartCardProps) {
  const { title, source, caption, badge, placeholder, footer, className, children } = props;
  const figure = useRef<HTMLElement>(null);
  const name = source ? `${title}, ${source}` : title;
  const save = (kind: "svg" | "png") => figure.current && saveChart(figure.current, kind);

  return (
    <figure
      ref={figure}
      aria-label={name}
      data-title={name}
      data-caption={caption}
      className={clsx("min-w-0 rounded-xl border bg-surface", className)}
    >
      <CardHeader
        title={
          <>
            {title}
            {source && <span className="font-normal text-muted">{source}</span>}
            {badge}
          </>
        }
        description={caption}
        actions={
          !placeholder && (
            <Menu trigger={<IconButton icon={Download} label={`Save chart: ${name}`} />}>
              <MenuItem onSelect={() => save("svg")}>Save as SVG</MenuItem>
              <MenuItem onSelect={() => save("png")}>Save as PNG</MenuItem>
            </Menu>
          )
        }
      />
      {placeholder || (
        <div className="flex flex-col gap-2 px-4 pb-3">
          {children}
          {footer && <div className="wrap-anywhere text-muted text-xs leading-5">{footer}</div>}
        </div>
      )}
    </figure>
  );
}

/** Holds a chart's place from the first paint, and draws it once its width is known. */
export function Plot({ height, draw }: { height: number; draw: (width: number) => ReactNode }) {
  const box = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      setWidth(Math.floor(entry?.contentRect.width ?? 0));
    });
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={box} data-plot style={{ height }} className="[&_svg]:overflow-visible">
      {width > 0 && draw(width)}
    </div>
  );
}
