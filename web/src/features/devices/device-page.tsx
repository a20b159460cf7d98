"use client";

import { useQuery } from "@tanstack/react-query";
import { QrCode } from "lucide-react";
import { useSyncExternalStore } from "react";
import { ApiError } from "@/api/problem";
import type { Schemas } from "@/api/types";
import { Card, PageHeader } from "@/ui/layout";
import { Empty, ErrorNotice, Loading } from "@/ui/states";
import { Server } from "./measuring/server";
import { Session } from "./session";
import type { Offer } from "./setup-form";

function onHashChange(notify: () => void) {
  addEventListener("hashchange", notify);
  return () => removeEventListener("hashchange", notify);
}

/** Null while the run's payloads are being encoded, or a worker is making its kit. */
async function fetchOffer(server: Server): Promise<Offer | null> {
  const { run_id: runId } = await server.json<Schemas["DeviceLink"]>("/device-link");
  const { kit } = await server.json<Schemas["KitState"]>(`/runs/${runId}/browser-kit`);
  return kit && { server, runId, kit, data: await server.json(`/runs/${runId}/test-data`) };
}

/** What a device link opens. Its token is the address's fragment. */
export function DevicePage() {
  const token = useSyncExternalStore(
    onHashChange,
    () => location.hash.slice(1),
    () => null,
  );
  const offer = useQuery({
    queryKey: ["device-offer", token],
    queryFn: () => fetchOffer(new Server(token ?? "")),
    enabled: Boolean(token),
    staleTime: Number.POSITIVE_INFINITY,
    refetchInterval: ({ state }) => (state.data === null && !state.error ? 700 : false),
  });
  const refused = offer.error instanceof ApiError && offer.error.refused;

  return (
    <div className="mx-auto flex w-full max-w-2xl flex-col gap-4">
      <PageHeader title="Measure this device" description={offer.data?.data.name} />
      <ErrorNotice error={offer.error} onRetry={refused ? undefined : offer.refetch} />
      {token === "" && (
        <Card>
          <Empty icon={QrCode} title="This address is incomplete">
            Open a run, press “Run on a device”, and scan the code or copy the whole link.
          </Empty>
        </Card>
      )}
      {offer.data && <Session key={token} offer={offer.data} />}
      {token !== "" && !offer.data && !offer.error && (
        <Card>
          <Loading label="Waiting for a worker to prepare the code for this run…" />
        </Card>
      )}
    </div>
  );
}
