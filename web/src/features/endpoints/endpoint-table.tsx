import { useMutation, useQueryClient } from "@tanstack/react-query";
import clsx from "clsx";
import Link from "next/link";
import { api, unwrap } from "@/api/client";
import type { Source } from "@/api/source";
import type { Endpoints } from "@/api/types";
import { isActive } from "@/features/run/view";
import { withCompression } from "@/features/run/wording";
import { formatColor, formatLabel } from "@/lib/formats";
import { bytes, count, duration, percent } from "@/lib/numbers";
import { updateUrl } from "@/lib/url-state";
import { Button } from "@/ui/button";
import { Input } from "@/ui/field";
import { ErrorNotice } from "@/ui/states";
import { NotAvailable, Table, Td, Th } from "@/ui/table";

type Endpoint = Endpoints["items"][number];

const whole = (value: number) => bytes(Math.round(value));

export function EndpointTable({ source, table }: { source: Source; table: Endpoints }) {
  const client = useQueryClient();
  const id = "id" in source ? source.id : undefined;
  const time = useMutation({
    mutationFn: (run: string) => {
      const request = { params: { path: { id: id ?? "" } }, body: { runs: [run] } };
      return unwrap(api.POST("/api/v1/runs/{id}/endpoints/timings", request));
    },
    onSuccess: () => client.invalidateQueries({ queryKey: ["endpoints"] }),
  });

  function reweight(changed: Endpoint, weight: number | null) {
    const pairs = table.items.flatMap((row) => {
      const calls = row === changed ? weight : row.weight;
      return calls === null || calls === row.calls ? [] : `${row.run}=${calls}`;
    });
    updateUrl({ calls: pairs.join() });
  }

  return (
    <>
      <ErrorNotice error={time.error} />
      <Table label="Savings, largest first">
        <thead>
          <tr>
            <Th>Endpoint</Th>
            <Th numeric>Calls</Th>
            <Th numeric>Today</Th>
            <Th>Best step</Th>
            <Th numeric>Saves</Th>
            <Th numeric>Time a message</Th>
          </tr>
        </thead>
        <tbody>
          {table.items.map((row, index) => (
            <tr key={row.run} className={clsx(index < table.leading && "bg-accent-soft/40")}>
              <Name row={row} />
              <Td numeric>
                <Calls row={row} onChange={(weight) => reweight(row, weight)} />
              </Td>
              <Td numeric>
                {row.bytes_today === null ? <NotAvailable /> : whole(row.bytes_today)}
                <span className="block text-muted text-xs">
                  {row.today &&
                    withCompression(formatLabel(row.today.format), row.today.compression)}
                </span>
              </Td>
              <Td className="wrap-anywhere min-w-52">
                <Steps row={row} />
              </Td>
              <Td numeric>
                <Saves row={row} most={table.items[0]?.saves ?? 0} />
              </Td>
              <Td numeric>
                <Time row={row} onPick={id ? () => time.mutate(row.run) : undefined} />
              </Td>
            </tr>
          ))}
          <tr className="font-semibold">
            <Td>Total</Td>
            <Td numeric>{count(table.items.reduce((sum, row) => sum + (row.weight ?? 0), 0))}</Td>
            <Td numeric>{whole(table.bytes_today)}</Td>
            <Td />
            <Td numeric>{savingText(table)}</Td>
            <Td />
          </tr>
        </tbody>
      </Table>
    </>
  );
}

function savingText({ saves, bytes_today }: Pick<Endpoint, "saves" | "bytes_today">): string {
  return saves && bytes_today ? `${whole(saves)} (${percent(saves / bytes_today)})` : "";
}

function Name({ row }: { row: Endpoint }) {
  const direction = row.direction ? ` ${row.direction}` : "";
  const name = row.name.includes(direction) ? row.name.split(direction)[0] : row.name;
  return (
    <th scope="row" className="wrap-anywhere min-w-44 py-2 pr-3 pl-4 font-normal normal-nums">
      <Link href={new URL(row.url).pathname} prefetch={false} className="link font-medium">
        {name}
        <span className="sr-only">{direction}</span>
      </Link>
      <span className="block text-muted text-xs">{row.direction}</span>
      {/* On a phone, their own columns are out of sight. */}
      <span aria-hidden className="block text-xs md:hidden">
        <Steps row={row} />
        {Boolean(row.saves) && `Saves ${savingText(row)}`}
      </span>
    </th>
  );
}

/** Rows move as they are reweighted, so a number counts only once it is whole. */
function Calls({ row, onChange }: { row: Endpoint; onChange: (weight: number | null) => void }) {
  if (row.weight === null) return row.calls === null ? null : count(row.calls);
  return (
    <Input
      key={row.weight}
      type="number"
      min={0}
      max={1e14}
      aria-label={`Calls of ${row.name}`}
      defaultValue={row.weight}
      placeholder={`${row.calls}`}
      className={clsx("w-24 text-right", row.weight !== row.calls && "border-accent!")}
      onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
      onBlur={({ target }) => {
        if (target.reportValidity()) onChange(target.value ? target.valueAsNumber : null);
      }}
    />
  );
}

function Steps({ row }: { row: Endpoint }) {
  if (row.error) return <span className="text-bad">{row.error}</span>;
  if (row.steps.length === 0) {
    return <span className="text-muted">{row.saves === null ? "Encoding…" : "Keep it"}</span>;
  }
  return row.steps.map(({ label, saves }, index) => (
    <span key={label} className="block">
      {index ? `then ${label.charAt(0).toLowerCase()}${label.slice(1)}` : label}
      {row.steps.length > 1 && <span className="text-muted text-xs"> {whole(saves)}</span>}
    </span>
  ));
}

function Saves({ row, most }: { row: Endpoint; most: number }) {
  if (!row.saves || !row.advised) return null;
  const width = `${(100 * Math.max(row.saves, 0)) / (most || 1)}%`;
  return (
    <>
      {savingText(row)}
      <span
        style={{ width, background: formatColor(row.advised.format) }}
        className="mt-1 ml-auto block h-1.5 min-w-px rounded-xs"
      />
    </>
  );
}

function Time({ row, onPick }: { row: Endpoint; onPick?: () => void }) {
  const { codec_ns_today: today, codec_ns_advised: advised } = row;
  if (row.saves === null) return null;
  if (isActive(row)) return <span className="text-muted">Timing…</span>;
  if (row.profile === "size" || row.status !== "done") {
    if (!onPick) return <span className="text-muted">Not timed</span>;
    return (
      <Button size="sm" variant="quiet" aria-label={`Time it: ${row.name}`} onClick={onPick}>
        Time it
      </Button>
    );
  }
  if (!today) return <NotAvailable />;
  return (
    <span title="To write, compress and read one message">
      {duration(today)}
      {advised && row.steps.length > 0 && (
        <span className="block text-muted text-xs">{duration(advised)} as advised</span>
      )}
    </span>
  );
}
