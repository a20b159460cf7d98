import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { ExternalLink, Smartphone } from "lucide-react";
import { QRCodeSVG } from "qrcode.react";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import type { Run, Schemas } from "@/api/types";
import { plural } from "@/lib/numbers";
import { Button, buttonClass } from "@/ui/button";
import { CopyField } from "@/ui/copy-field";
import { Dialog } from "@/ui/dialog";
import { Disclosure } from "@/ui/layout";
import { ErrorNotice, Loading, Notice } from "@/ui/states";
import { Time } from "@/ui/time";
import { AndroidKit } from "./android-kit";

type Link = Schemas["IssuedDeviceLink"];

const linksKey = (id: string) => ["device-links", id];

export function RunOnDevice({ run }: { run: Run }) {
  const { id } = run;
  const client = useQueryClient();
  const [open, setOpen] = useState(false);
  // The server keeps no tokens, so the link lives here for as long as the page does.
  const create = useMutation({
    mutationFn: () =>
      unwrap(api.POST("/api/v1/runs/{id}/device-links", { params: { path: { id } } })),
    async onSuccess() {
      // The first fetch may still be under way, without this link, and would count as the refetch.
      await client.cancelQueries({ queryKey: linksKey(id) });
      await client.invalidateQueries({ queryKey: linksKey(id) });
    },
  });
  const link = create.data;
  const devices = run.environments.filter(({ kind }) => kind === "device");

  function show() {
    if (!link || new Date(link.expires_at) < new Date()) create.mutate();
    setOpen(true);
  }

  if (run.sizes.length === 0) return null;
  return (
    <>
      <Button icon={Smartphone} onClick={show}>
        Run on a device
      </Button>
      {open && (
        <Dialog
          title="Run on a device"
          description="Any browser can time the JavaScript codecs on this run’s data, with nothing to install. Its results appear on this page as they come."
          onClose={() => setOpen(false)}
        >
          <ErrorNotice error={create.error} onRetry={create.mutate} />
          {create.isPending && <Loading label="Making a link" />}
          {create.isIdle && <Button onClick={show}>Make a new link</Button>}
          {link && <Invitation link={link} />}
          {link && <AndroidKit link={link} />}
          {devices.length > 0 && (
            <Notice tone="good" title={`${plural(devices.length, "device")} reported`}>
              {devices.map(({ label }) => label).join("\n")}
            </Notice>
          )}
          <LiveLinks runId={id} shown={link?.id} onShownRevoked={create.reset} />
        </Dialog>
      )}
    </>
  );
}

function Invitation({ link }: { link: Link }) {
  return (
    <>
      {link.local_only ? (
        <HowToReach url={new URL(link.url)} />
      ) : (
        <QRCodeSVG
          value={link.url}
          title="QR code of the device link"
          size={216}
          level="M"
          marginSize={4}
          className="self-center rounded-lg border"
        />
      )}
      <CopyField label="Device link" value={link.url} />
      <a
        // On this page's own origin, which works here even if the public address does not.
        href={`/device#${link.token}`}
        target="_blank"
        rel="noopener"
        className={buttonClass({ variant: "primary" })}
      >
        <ExternalLink aria-hidden className="size-3.5" />
        Measure this browser
      </a>
      <p className="text-muted text-xs">
        Whoever has the link can download this run’s data and add results, until{" "}
        <Time value={link.expires_at} />. An iOS or Android app can send its token, the part after
        #, as a Bearer: see{" "}
        <a href="/api/v1/results.proto" className="underline">
          results.proto
        </a>
        .
      </p>
    </>
  );
}

function HowToReach({ url }: { url: URL }) {
  const port = url.port || "3000";
  return (
    <Notice tone="warn" title="A phone cannot reach this address">
      <p>It leads only to this computer. To get a QR code for a phone on the same network:</p>
      <ol className="mt-2 flex list-decimal flex-col gap-1 pl-5">
        <li>
          Start Payloadbench again, adding <code>--host 0.0.0.0</code>. Your runs are kept.
        </li>
        <li>If it prints a link for a first account, open it. Sign-in then stays on for good.</li>
        <li>
          Open this run at the computer’s network address, such as{" "}
          <code>http://192.168.1.20:{port}</code>.
        </li>
      </ol>
    </Notice>
  );
}

interface LiveLinksProps {
  runId: string;
  shown?: string;
  onShownRevoked: () => void;
}

function LiveLinks({ runId: id, shown, onShownRevoked }: LiveLinksProps) {
  const links = useQuery({
    queryKey: linksKey(id),
    queryFn: () => unwrap(api.GET("/api/v1/runs/{id}/device-links", { params: { path: { id } } })),
  });
  const revoke = useMutation({
    mutationFn: (link: string) =>
      unwrap(
        api.DELETE("/api/v1/runs/{id}/device-links/{link}", { params: { path: { id, link } } }),
      ),
    onSuccess(_, link) {
      if (link === shown) onShownRevoked();
      return links.refetch();
    },
  });
  const items = links.data?.items ?? [];
  return (
    <>
      <ErrorNotice error={revoke.error ?? links.error} />
      {items.length > 0 && (
        <Disclosure summary={plural(items.length, "working link")}>
          {items.map((link) => (
            <div key={link.id} className="flex items-center gap-2 border-t py-1.5 text-sm">
              <span className="min-w-0 flex-1">
                {link.id === shown ? "This link" : "A link"}, until <Time value={link.expires_at} />
                {link.made_by && `, made by ${link.made_by}`}
              </span>
              <Button
                variant="quiet"
                size="sm"
                disabled={revoke.isPending}
                onClick={() => revoke.mutate(link.id)}
              >
                Revoke
              </Button>
            </div>
          ))}
        </Disclosure>
      )}
    </>
  );
}
