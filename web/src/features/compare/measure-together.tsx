import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Timer } from "lucide-react";
import { useEffect, useState } from "react";
import { api, unwrap } from "@/api/client";
import { read } from "@/api/source";
import type { Schemas } from "@/api/types";
import { ProgressCard } from "@/features/run/progress-card";
import { isActive } from "@/features/run/view";
import { Button } from "@/ui/button";
import { Select } from "@/ui/field";
import { ErrorNotice, Notice, ProblemNotice } from "@/ui/states";

const PROFILES = [
  { value: "standard", label: "Standard" },
  { value: "thorough", label: "Thorough: 20 rounds" },
] as const;

export function togetherText(measured: boolean): string {
  return measured
    ? "Measured together, in the same rounds on one worker, so these timings can be compared."
    : "These runs were timed at different moments, and a machine's speed drifts. Their timings get no verdict until they are measured together.";
}

interface MeasureTogetherProps {
  runs: string[];
  /** Those that the runs were timed with. Empty is all. */
  codecs: string[];
  measured: boolean;
  /** Whether there is an earlier attempt to ask about. */
  attempted: boolean;
}

export function MeasureTogether({ runs, codecs, measured, attempted }: MeasureTogetherProps) {
  const client = useQueryClient();
  const [profile, setProfile] = useState<(typeof PROFILES)[number]["value"]>("standard");
  const queryKey = ["together", runs];
  const params = { query: { run: runs } };
  const onSuccess = (latest: Schemas["Together"]) => client.setQueryData(queryKey, latest);

  const start = useMutation({
    mutationFn: () =>
      unwrap(api.POST("/api/v1/comparisons/together", { params, body: { profile, codecs } })),
    onSuccess,
  });
  const cancel = useMutation({
    mutationFn: () => unwrap(api.POST("/api/v1/comparisons/together/cancel", { params })),
    onSuccess,
  });
  const { data: together } = useQuery({
    queryKey,
    queryFn: () => read({ runs }, "/comparisons/together"),
    enabled: attempted || start.isSuccess,
    refetchInterval: ({ state }) => (state.data && isActive(state.data) ? 1500 : false),
  });
  const status = together?.status;
  useEffect(() => {
    if (status) client.invalidateQueries({ queryKey: ["comparisons"] });
  }, [client, status]);

  if (together?.progress) return <ProgressCard progress={together.progress} cancel={cancel} />;
  return (
    <>
      <Notice
        tone={measured ? "good" : "accent"}
        action={
          <div className="flex flex-wrap gap-2">
            <Select aria-label="Rounds" value={profile} options={PROFILES} onChange={setProfile} />
            <Button
              variant={measured ? "plain" : "primary"}
              icon={Timer}
              busy={start.isPending}
              onClick={() => start.mutate()}
            >
              {measured ? "Measure again" : "Measure together"}
            </Button>
          </div>
        }
      >
        {togetherText(measured)}
      </Notice>
      {together?.error && <ProblemNotice problem={together.error} />}
      <ErrorNotice error={start.error} />
    </>
  );
}
