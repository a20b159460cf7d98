import { useMutation, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { Button, buttonClass } from "@/ui/button";
import { CopyField } from "@/ui/copy-field";
import { Disclosure } from "@/ui/layout";
import { ErrorNotice, Loading, Notice } from "@/ui/states";

export function AndroidKit({ link }: { link: Schemas["IssuedDeviceLink"] }) {
  const id = link.run_id;
  const request = { params: { path: { id } } };
  const create = useMutation({
    mutationFn: () => unwrap(api.POST("/api/v1/runs/{id}/android-kit", request)),
  });
  const made = useQuery({
    queryKey: ["android-kit", id, create.submittedAt],
    queryFn: () => unwrap(api.GET("/api/v1/runs/{id}/android-kit", request)),
    enabled: create.isSuccess,
    refetchInterval: ({ state }) => (state.data?.kit || state.error ? false : 1000),
  });
  const kit = made.data?.kit;
  const error = create.error ?? made.error;
  const port = new URL(link.url).port || "80";

  return (
    <Disclosure summary="Android’s own libraries">
      <div className="flex flex-col gap-3 pt-2">
        <p className="text-muted text-sm">
          A Gradle project with this run’s data and classes, for kotlinx.serialization, Moshi, Wire,
          protobuf-lite and others. Its test measures a plugged-in phone and fills in this page.
        </p>
        <ErrorNotice error={error} onRetry={() => create.mutate()} />
        {create.isIdle && <Button onClick={() => create.mutate()}>Make the project</Button>}
        {!create.isIdle && !kit && !error && <Loading label="Generating and checking classes" />}
        {kit && (
          <>
            <a href={`/api/v1/runs/${id}/android-kit/download`} className={buttonClass()}>
              <Download aria-hidden className="size-3.5" />
              Download the project
            </a>
            {link.local_only && (
              <Command
                label="Let the phone reach this computer"
                value={`adb reverse tcp:${port} tcp:${port}`}
              />
            )}
            <Command
              label="Run in the project’s folder"
              value={`gradle connectedAndroidTest -Plink='${link.url}'`}
            />
            {kit.notes.length > 0 && (
              <Notice tone="warn" title="Left out">
                {kit.notes.join("\n")}
              </Notice>
            )}
          </>
        )}
      </div>
    </Disclosure>
  );
}

function Command({ label, value }: { label: string; value: string }) {
  return (
    <div>
      <p aria-hidden className="mb-1 text-muted text-xs">
        {label}
      </p>
      <CopyField label={label} value={value} />
    </div>
  );
}
