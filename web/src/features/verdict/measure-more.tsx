import { useMutation } from "@tanstack/react-query";
import { Timer } from "lucide-react";
import { useRouter } from "next/navigation";
import { isShared } from "@/api/source";
import type { Schemas } from "@/api/types";
import { toFormData } from "@/features/new-run/settings";
import { rerun } from "@/features/new-run/start-run";
import { isActive, type View } from "@/features/run/view";
import { Button } from "@/ui/button";
import { ErrorNotice } from "@/ui/states";

/** Reruns only the codecs that the verdict cannot tell apart, and asks the same question there. */
export function MeasureMore({ view, verdict }: { view: View; verdict: Schemas["Verdict"] }) {
  const { run, source, environment, analysis } = view;
  const router = useRouter();
  const choices = [...verdict.steps.map((step) => step.choice), ...verdict.undecided];
  const codecs = choices.flatMap(({ codec, compression }) => [
    codec ?? [],
    compression === "none" ? [] : `${environment?.runtime}/${compression}`,
  ]);
  const more = useMutation({
    mutationFn: () => {
      const fields = { profile: "thorough", codecs: [...new Set(codecs.flat())].join() };
      return rerun(run.id, toFormData([], fields));
    },
    onSuccess: (started) => router.push(`/runs/${started.id}${window.location.search}`),
  });
  const possible = analysis && environment?.kind === "worker" && !isShared(source);
  if (verdict.undecided.length === 0 || !possible || isActive(run)) return null;
  return (
    <div className="flex flex-col items-start gap-2">
      <Button icon={Timer} busy={more.isPending || more.isSuccess} onClick={() => more.mutate()}>
        Measure more
      </Button>
      <ErrorNotice error={more.error} />
    </div>
  );
}
