import { useMutation } from "@tanstack/react-query";
import { Ellipsis, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import type { Environment } from "@/api/types";
import { IconButton } from "@/ui/button";
import { ConfirmDialog } from "@/ui/dialog";
import { Menu, MenuItem } from "@/ui/menu";
import { RenameDialog } from "@/ui/rename-dialog";

const ROUTE = "/api/v1/runs/{id}/devices/{environment}";

/** The run's page follows the run, and so shows each change by itself. */
export function DeviceMenu({ runId, environment }: { runId: string; environment: Environment }) {
  const [dialog, setDialog] = useState<"rename" | "remove">();
  const close = () => setDialog(undefined);
  const params = { path: { id: runId, environment: environment.id } };
  const remove = useMutation({
    mutationFn: () => unwrap(api.DELETE(ROUTE, { params })),
    onSuccess: close,
  });

  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${environment.label}`} />}>
        <MenuItem icon={Pencil} onSelect={() => setDialog("rename")}>
          Rename
        </MenuItem>
        <MenuItem danger icon={Trash2} onSelect={() => setDialog("remove")}>
          Remove
        </MenuItem>
      </Menu>
      {dialog === "rename" && (
        <RenameDialog
          title="Rename the device"
          name={environment.label}
          save={(label) => unwrap(api.PATCH(ROUTE, { params, body: { label } }))}
          onClose={close}
        />
      )}
      {dialog === "remove" && (
        <ConfirmDialog
          title={`Remove “${environment.label}”?`}
          description="All its results in this run go with it. This cannot be undone."
          action="Remove"
          mutation={remove}
          onClose={close}
        />
      )}
    </>
  );
}
