import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import type { Schemas } from "@/api/types";
import { ConfirmDialog } from "@/ui/dialog";
import { Checkbox } from "@/ui/field";
import { ErrorNotice } from "@/ui/states";
import { Time } from "@/ui/time";

type Grant = Schemas["Grant"];

const KINDS: Record<Grant["kind"], string> = {
  key: "API key",
  share: "Share link",
  "device-link": "Device link",
};

interface RevokingProps {
  title: string;
  description: string;
  action: string;
  grants: () => Promise<{ items: Grant[] }>;
  confirm: (revoke: boolean) => Promise<unknown>;
  onClose: () => void;
}

/** Asks before a person loses access, and offers to revoke what they made. */
export function RevokingDialog({ grants, confirm, ...dialog }: RevokingProps) {
  const client = useQueryClient();
  const [revoke, setRevoke] = useState(false);
  const made = useQuery({ queryKey: ["grants", dialog.title], queryFn: grants, gcTime: 0 });
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => confirm(revoke),
    onSuccess() {
      dialog.onClose();
      return client.invalidateQueries({ queryKey: ["keys"] });
    },
  });
  const items = made.data?.items ?? [];
  return (
    <ConfirmDialog {...dialog} mutation={{ mutate, error, isPending: isPending || made.isPending }}>
      <ErrorNotice error={made.error} />
      {items.length > 0 && (
        <div className="wrap-anywhere flex flex-col gap-2 text-sm">
          <p>They made these, which keep working for whoever holds them:</p>
          <ul className="max-h-56 divide-y overflow-y-auto rounded-lg border">
            {items.map(({ kind, project, name, created_at }) => (
              <li key={`${kind} ${created_at}`} className="px-3 py-1.5">
                {KINDS[kind]}: {name === null ? "in a project that you are not in" : name}
                <div className="text-muted text-xs">
                  {project} <Time value={created_at} />
                </div>
              </li>
            ))}
          </ul>
          <Checkbox checked={revoke} onChange={() => setRevoke(!revoke)}>
            Revoke them too
          </Checkbox>
        </div>
      )}
    </ConfirmDialog>
  );
}
