import type { Schemas } from "@/api/types";
import { bytes, signed } from "@/lib/numbers";
import { Badge, type Tone } from "@/ui/badge";
import { NotAvailable, Table, Td, Th } from "@/ui/table";

type Advice = Schemas["Advice"];

const OLD_READERS: Record<Advice["old_readers"], [string, Tone]> = {
  fine: ["Read it", "good"],
  loses: ["Lose it", "warn"],
  misreads: ["Misread it", "bad"],
  fails: ["Fail", "bad"],
};

export const pathsOf = (advice: Advice) => [advice.path, ...advice.also];

interface AdviceTableProps {
  rows: Advice[];
  taken: Advice[];
  messages: number;
  sent?: { label: string; known: boolean };
  /** Left out for a reader who cannot start a run. */
  onTickAll?: (on: boolean) => void;
  onTick: (row: Advice, on: boolean) => void;
}

export function AdviceTable({ rows, taken, messages, sent, onTickAll, onTick }: AdviceTableProps) {
  const each = (saves: number) =>
    saves < 0 ? signed(saves / messages, bytes) : bytes(saves / messages);
  return (
    <Table label="Advice, the largest saving first">
      <thead>
        <tr>
          {onTickAll && (
            <Th className="w-0">
              <Tick label="All advice" on={taken.length === rows.length} onChange={onTickAll} />
            </Th>
          )}
          <Th>Field and change</Th>
          <Th numeric className="whitespace-normal!">
            Saves a message
          </Th>
          {sent && <Th numeric>Saves {sent.label}</Th>}
          <Th>Old readers</Th>
        </tr>
      </thead>
      <tbody className="align-top">
        {rows.map((row) => {
          const [readers, tone] = OLD_READERS[row.old_readers];
          return (
            <tr key={`${row.kind} ${row.path}`}>
              {onTickAll && (
                <Td>
                  <Tick
                    label={row.path}
                    on={taken.includes(row)}
                    onChange={(on) => onTick(row, on)}
                  />
                </Td>
              )}
              <Td className="wrap-anywhere min-w-52">
                <span className="font-medium">{pathsOf(row).join(", ")}</span>:{" "}
                {row.change || row.kind.replace("_", " ")}
                <span className="block text-muted text-xs">{row.evidence}</span>
              </Td>
              <Td numeric>{each(row.saves)}</Td>
              {sent && (
                <Td numeric>
                  {!sent.known ? (
                    <span className="text-muted">Measuring</span>
                  ) : row.saves_delivered === null ? (
                    <NotAvailable />
                  ) : (
                    each(row.saves_delivered)
                  )}
                </Td>
              )}
              <Td>
                <Badge tone={tone}>{readers}</Badge>
              </Td>
            </tr>
          );
        })}
      </tbody>
    </Table>
  );
}

function Tick({
  label,
  on,
  onChange,
}: {
  label: string;
  on: boolean;
  onChange: (on: boolean) => void;
}) {
  return (
    <input
      type="checkbox"
      aria-label={label}
      className="mt-0.5 block size-4"
      checked={on}
      onChange={({ target }) => onChange(target.checked)}
    />
  );
}
