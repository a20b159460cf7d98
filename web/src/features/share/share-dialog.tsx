import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Link2 } from "lucide-react";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { RadioCards } from "@/ui/choices";
import { CopyField } from "@/ui/copy-field";
import { Dialog } from "@/ui/dialog";
import { ErrorNotice, Notice } from "@/ui/states";
import { Time } from "@/ui/time";

type Share = Schemas["Share"];
type Runs = [string, ...string[]];

const LEVELS = [
  {
    value: "figures",
    label: "Figures only",
    hint: "Results, codecs, machines and any name you gave the run. Nothing from your files, not even their names.",
  },
  {
    value: "structure",
    label: "Figures and structure",
    hint: "Adds file names, schemas, field paths and the code that was timed.",
  },
  { value: "data", label: "Everything", hint: "Adds the payloads themselves, to download." },
] as const;

// The rest of what a reader selects may name a file, so it stays out of the link.
const KEPT_IN_LINK = `items runtime environment formats compression time memory figures priority
  baseline target network mbps rtt rate round-trip scale metric travel delivery batch key registry
  today daily days price-transfer price-storage price-cpu first second calls`.split(/\s+/);

/** Shares one run, or the comparison of several. */
export function ShareButton({ runs }: { runs: Runs }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="primary" icon={Link2} onClick={() => setOpen(true)}>
        Share
      </Button>
      {open && <ShareDialog runs={runs} onClose={() => setOpen(false)} />}
    </>
  );
}

function ShareDialog({ runs, onClose }: { runs: Runs; onClose: () => void }) {
  const [include, setInclude] = useState<Share["include"]>("figures");
  const client = useQueryClient();
  const single = runs.length === 1;
  const one = { params: { path: { id: runs[0] } } };
  const several = { params: { query: { run: runs } } };
  const onSuccess = () => client.invalidateQueries({ queryKey: ["shares"] });

  const shares = useQuery({
    queryKey: ["shares", runs],
    queryFn: () =>
      unwrap(
        single
          ? api.GET("/api/v1/runs/{id}/shares", one)
          : api.GET("/api/v1/comparisons/shares", several),
      ),
  });
  const create = useMutation({
    mutationFn: (body: Schemas["NewShare"]) =>
      unwrap(
        single
          ? api.POST("/api/v1/runs/{id}/shares", { ...one, body })
          : api.POST("/api/v1/comparisons/shares", { ...several, body }),
      ),
    onSuccess,
  });
  const revoke = useMutation({
    mutationFn: (token: string) =>
      unwrap(api.DELETE("/api/v1/shares/{token}", { params: { path: { token } } })),
    onSuccess,
  });
  const links = shares.data?.items ?? [];

  return (
    <Dialog
      title={single ? "Share this run" : "Share this comparison"}
      description="Anyone with the link can read it, without an account, until you revoke it."
      onClose={onClose}
    >
      <RadioCards label="The link shows" value={include} options={LEVELS} onChange={setInclude} />
      <Button variant="primary" busy={create.isPending} onClick={() => create.mutate({ include })}>
        Create link
      </Button>
      <ErrorNotice error={create.error ?? revoke.error ?? shares.error} />
      {links.some((link) => link.local_only) && (
        <Notice tone="warn" title="Links work only on this computer">
          To show a colleague, send the HTML report from the Export menu, or serve Payloadbench at
          an address that they can reach.
        </Notice>
      )}
      {links.map((link) => (
        <div key={link.token} className="flex flex-col gap-1.5 border-t pt-3">
          <div className="flex flex-wrap items-center gap-2 text-muted text-xs">
            <Badge tone={link.include === "data" ? "warn" : "neutral"}>
              {LEVELS.find(({ value }) => value === link.include)?.label}
            </Badge>
            {single && link.kind === "comparison" && <Badge>Comparison</Badge>}
            <Time value={link.created_at} />
            <Button
              variant="quiet"
              size="sm"
              className="ml-auto"
              disabled={revoke.isPending}
              onClick={() => revoke.mutate(link.token)}
            >
              Revoke
            </Button>
          </div>
          <CopyField label="Share link" value={withSelection(link.url)} />
        </div>
      ))}
    </Dialog>
  );
}

/** The link opens on what its sender is looking at. */
function withSelection(url: string): string {
  const params = [...new URLSearchParams(window.location.search)];
  const kept = new URLSearchParams(params.filter(([name]) => KEPT_IN_LINK.includes(name)));
  return String(kept) ? `${url}?${kept}` : url;
}
