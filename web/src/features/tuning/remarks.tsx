import type { Schemas } from "@/api/types";
import { Disclosure } from "@/ui/layout";
import { Notice } from "@/ui/states";

/** What was noticed about the fields, and is not advice. */
export function Remarks({ advice }: { advice: Schemas["AdviceList"] }) {
  const misses = advice.near_misses.map(({ path, kind, reason, example }) => ({
    path,
    text: `Not ${kind.replace("_", " ")}. ${reason}${example === null ? "" : ` It is ${example}.`}`,
  }));
  return (
    <>
      {advice.notes.length > 0 && <Notice>{advice.notes.join("\n")}</Notice>}
      <Fields title="Near misses" rows={misses} />
      <Fields title="Fields that may not need sending" rows={advice.observations} />
    </>
  );
}

function Fields({ title, rows }: { title: string; rows: { path: string; text: string }[] }) {
  if (rows.length === 0) return null;
  return (
    <Disclosure summary={`${title} (${rows.length})`}>
      <ul aria-label={title} className="wrap-anywhere flex flex-col gap-1 text-sm">
        {rows.map(({ path, text }) => (
          <li key={path + text}>
            <span className="font-medium">{path}</span>: {text}
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}
