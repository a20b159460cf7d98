import { Ellipsis, GitBranch } from "lucide-react";
import Link from "next/link";
import { useRouter, useSearchParams } from "next/navigation";
import { isShared, type Source, sourceUrl } from "@/api/source";
import type { Run } from "@/api/types";
import { RunOnDevice } from "@/features/devices/run-on-device";
import { ImportResults } from "@/features/imports/import-results";
import { comparedWith } from "@/features/new-run/start-run";
import { useReadOnly } from "@/features/projects/queries";
import { RunMenu } from "@/features/runs/run-menu";
import { StatusBadge } from "@/features/runs/status-badge";
import { ExportMenu } from "@/features/share/export-menu";
import { ShareButton } from "@/features/share/share-dialog";
import { bytes, plural } from "@/lib/numbers";
import { Button } from "@/ui/button";
import { PageHeader } from "@/ui/layout";
import { Time } from "@/ui/time";
import { questionOf, readChoices } from "./choices";

export function RunHeader({ source, run }: { source: Source; run: Run }) {
  const router = useRouter();
  const readOnly = useReadOnly(source, run.project);
  const question = questionOf(readChoices(useSearchParams()));
  const parent = parentAddress(source, run);
  return (
    <PageHeader
      title={run.name}
      description={
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          {parent && (
            <Link href={parent} className="link">
              Back to the table
            </Link>
          )}
          <StatusBadge status={run.status} />
          <Time value={run.created_at} />
          {describeInputs(run).map((fact) => (
            <span key={fact}>{fact}</span>
          ))}
          {run.edits.length > 0 && <span>Tuned or edited: {run.edits.join(", ")}</span>}
          {run.rerun_of && !isShared(source) && (
            <Link href={comparedWith(run.rerun_of, run.id)} prefetch={false} className="link">
              Compare with the original
            </Link>
          )}
          {(run.branch || run.commit) && (
            <span className="flex items-center gap-1">
              <GitBranch aria-hidden className="size-3.5 shrink-0" />
              {run.branch} {run.commit?.slice(0, 8)}
            </span>
          )}
        </div>
      }
      actions={
        <>
          {run.sizes.length > 0 && (
            <ExportMenu
              kinds={["html", "csv", "json", "md"]}
              urlOf={(kind) => sourceUrl(source, `/exports/${kind}`, question)}
            />
          )}
          {!readOnly && (
            <>
              {!run.options.split && <RunOnDevice run={run} />}
              {!run.options.split && <ImportResults run={run} />}
              <ShareButton runs={[run.id]} />
              <RunMenu
                run={run}
                trigger={<Button icon={Ellipsis} aria-label="More actions" className="px-2!" />}
                onDeleted={() => router.replace("/runs")}
              />
            </>
          )}
        </>
      }
    />
  );
}

/** A link shows a part as the token of its parent's link, a tilde and the part's id. */
function parentAddress(source: Source, run: Run): string | undefined {
  if (!isShared(source)) return run.parent ? `/runs/${run.parent}` : undefined;
  const [token, part] = source.token.split("~");
  return part && `/shared/${token}`;
}

function describeInputs({ payloads, options }: Run): string[] {
  const profile = options.profile === "size" ? "Sizes only" : `Profile: ${options.profile}`;
  const [payload] = payloads;
  if (!payload) return [profile];
  if (options.split) return [`Split by ${options.split}`, profile];
  if (payloads.length > 1) return [plural(payloads.length, "payload"), profile];
  if (payload.generated) return ["Sample generated from the schema", profile];
  const messages = payload.messages > 1 ? `, ${plural(payload.messages, "message")}` : "";
  return [`${payload.kind}${messages}, ${bytes(payload.uploaded_bytes)} as uploaded`, profile];
}
