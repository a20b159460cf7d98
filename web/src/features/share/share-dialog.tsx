import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Link2 } from "lucide-react";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { ONLY_PAYLOAD } from "@/features/compare/sides";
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
  today daily days price-transfer price-storage price-cpu first second calls
  sent fields schema types`.split(/\s+/);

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
  // Unlike the mutation's state, this is rendered before a double click's second click.
  const [made, setMade] = useState<Share["include"]>();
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
    onError: () => setMade(undefined),
  });
  const revoke = useMutation({
    mutationFn: (token: string) =>
      unwrap(api.DELETE("/api/v1/shares/{token}", { params: { path: { token } } })),
    onMutate: () => setMade(undefined),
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
      <Button
        variant="primary"
        busy={create.isPending}
        disabled={made === include}
        onClick={() => {
          setMade(include);
          create.mutate({ include });
        }}
      >
        Create link
      </Button>
      <ErrorNotice error={create.error ?? revoke.error ?? shares.error} />
      {links.some((link) => link.local_only) && (
        <Notice tone="warn" title="Links work only on this computer">
          To show a colleague, serve Payloadbench at an address that they can reach, or send the
          HTML report from the Export menu. That report hides nothing: it holds file names, field
          names and keys, and may quote values. One exported from a link's own page holds only what
          the link shows.
        </Notice>
      )}
      {links.map((link) => (
        <div key={link.token} className="flex flex-col gap-1.5 border-t pt-3">
          <div className="flex flex-wrap items-center gap-2 text-muted text-xs">
            <Badge tone={link.include === "data" ? "warn" : "neutral"}>
              {LEVELS.find(({ value }) => value === link.include)?.label}
            </Badge>
            <Time value={link.created_at} />
            {link.made_by && <span className="wrap-anywhere">by {link.made_by}</span>}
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
          {link.runs.join() === runs.join() ? (
            <CopyField label="Share link" value={withSelection(link)} />
          ) : (
            <p className="text-muted text-sm">
              This link is to{" "}
              <a
                href={`/compare?${new URLSearchParams(link.runs.map((id) => ["run", id]))}`}
                className="link"
              >
                another comparison, of {link.runs.length} runs
              </a>
              , and shows {single ? "this run" : "these"} too.
            </p>
          )}
        </div>
      ))}
    </Dialog>
  );
}

/** The link opens on what its sender is looking at. */
function withSelection({ url, payload_labels }: Share): string {
  const params = new URLSearchParams(window.location.search);
  const kept = new URLSearchParams([...params].filter(([name]) => KEPT_IN_LINK.includes(name)));
  // These two name a payload, which the link's holder may know only by its label.
  const labels = new Map([[ONLY_PAYLOAD, ONLY_PAYLOAD], ...Object.entries(payload_labels)]);
  for (const name of ["payload", "point"]) {
    const value = params.get(name) ?? "";
    const payload = labels.has(value) ? value : value.replace(/, [\d,]+ items?$/, "");
    const label = labels.get(payload);
    if (label) kept.set(name, label + value.slice(payload.length));
  }
  const pairs = params.getAll("pair");
  for (const [base, baseLabel] of labels) {
    for (const pair of pairs.filter((each) => each.startsWith(`${base}=`))) {
      const headLabel = labels.get(pair.slice(base.length + 1));
      if (headLabel) kept.append("pair", `${baseLabel}=${headLabel}`);
    }
  }
  return String(kept) ? `${url}?${kept}` : url;
}
