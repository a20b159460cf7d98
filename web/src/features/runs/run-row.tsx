import { Ellipsis } from "lucide-react";
import Link from "next/link";
import type { RunSummary } from "@/api/types";
import { formatLabel } from "@/lib/formats";
import { bytes, change } from "@/lib/numbers";
import { FormatName } from "@/ui/badge";
import { IconButton } from "@/ui/button";
import { Td } from "@/ui/table";
import { Time } from "@/ui/time";
import { RunMenu } from "./run-menu";
import { StatusBadge } from "./status-badge";

export const WIDE_ONLY = "max-md:hidden";

interface RunRowProps {
  run: RunSummary;
  selected: boolean;
  /** No further run can be selected. */
  full: boolean;
  onSelect: (selected: boolean) => void;
}

export function RunRow({ run, selected, full, onSelect }: RunRowProps) {
  const { id, name, status, bytes: sizes, lossy } = run;
  const [smallest] = Object.entries(sizes)
    .filter(([format]) => !lossy.includes(format))
    .sort(([, a], [, b]) => a - b);
  const saving = smallest && (sizes.json ? change(smallest[1] / sizes.json) : bytes(smallest[1]));
  const payloads = run.payload_names.join(", ");
  const about = [
    payloads !== name && payloads,
    run.branch,
    run.commit?.slice(0, 8),
    run.error?.title,
  ];

  return (
    <tr className={selected ? "bg-accent-soft" : "hover:bg-page"}>
      <Td className="w-0 pr-0!">
        <input
          type="checkbox"
          className="block size-4"
          aria-label={`Select ${name}`}
          checked={selected}
          disabled={full && !selected}
          onChange={({ target }) => onSelect(target.checked)}
        />
      </Td>
      <Td className="w-full max-w-0">
        <Link
          href={`/runs/${id}`}
          prefetch={false}
          title={name}
          className="block truncate py-0.5 font-medium hover:underline"
        >
          {name}
        </Link>
        <span className="block truncate text-muted text-xs">
          {about.filter(Boolean).join(" · ")}
        </span>
        {/* What the columns say on a wider screen. */}
        <span className="flex flex-wrap gap-x-3 text-muted text-xs md:hidden">
          {sizes.json !== undefined && <span>JSON {bytes(sizes.json)}</span>}
          {smallest && <span>{`${formatLabel(smallest[0])} ${saving}`}</span>}
          <Time value={run.created_at} />
        </span>
      </Td>
      <Td>
        <StatusBadge status={status} />
      </Td>
      <Td numeric className={WIDE_ONLY}>
        {sizes.json !== undefined && bytes(sizes.json)}
      </Td>
      <Td className={`whitespace-nowrap ${WIDE_ONLY}`}>
        {smallest && (
          <span className="flex justify-between gap-4">
            <FormatName format={smallest[0]} />
            <span className="text-muted">{saving}</span>
          </span>
        )}
      </Td>
      <Td className="text-muted max-lg:hidden">{run.profile}</Td>
      <Td className={`text-muted ${WIDE_ONLY}`}>
        <Time value={run.created_at} />
      </Td>
      <Td className="pr-2! pl-0!">
        <RunMenu
          run={run}
          trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}
          onDeleted={() => onSelect(false)}
        />
      </Td>
    </tr>
  );
}
