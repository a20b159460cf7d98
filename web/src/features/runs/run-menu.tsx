import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Columns2, FilePen, Pencil, RotateCw, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { api, unwrap } from "@/api/client";
import type { Run } from "@/api/types";
import { rerun } from "@/features/new-run/start-run";
import { useReadOnly } from "@/features/projects/queries";
import { runKey } from "@/features/run/queries";
import { ConfirmDialog, Dialog } from "@/ui/dialog";
import { Menu, MenuItem } from "@/ui/menu";
import { RenameDialog } from "@/ui/rename-dialog";
import { ErrorNotice } from "@/ui/states";

type Named = Pick<Run, "id" | "name" | "project"> & Partial<Pick<Run, "parent">>;

interface RunMenuProps {
  run: Named;
  trigger: ReactNode;
  onDeleted?: () => void;
}

export function RunMenu({ run, trigger, onDeleted }: RunMenuProps) {
  const { id, name } = run;
  const router = useRouter();
  const readOnly = useReadOnly({ id }, run.project);
  const client = useQueryClient();
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const close = () => setDialog(undefined);

  async function rename(name: string) {
    const params = { path: { id } };
    const renamed = await unwrap(api.PATCH("/api/v1/runs/{id}", { params, body: { name } }));
    client.setQueryData<Run>(runKey({ id }), (shown) => shown && renamed);
    await client.invalidateQueries({ queryKey: ["runs"] });
  }
  const again = useMutation({
    mutationFn: () => rerun(id),
    onSuccess: (started) => router.push(`/runs/${started.id}`),
  });
  const remove = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/v1/runs/{id}", { params: { path: { id } } })),
    // The run's page would otherwise hear of it first, and say that the run is missing.
    onMutate: () => client.cancelQueries({ queryKey: runKey({ id }) }),
    onSuccess: () => {
      onDeleted?.();
      return client.invalidateQueries({ queryKey: ["runs"] });
    },
  });

  if (readOnly) return null;
  return (
    <>
      <Menu trigger={trigger}>
        <MenuItem icon={Pencil} onSelect={() => setDialog("rename")}>
          Rename
        </MenuItem>
        <MenuItem icon={RotateCw} onSelect={() => again.mutate()}>
          Run again
        </MenuItem>
        <MenuItem icon={FilePen} onSelect={() => router.push(`/?from=${id}`)}>
          Edit files and options
        </MenuItem>
        <MenuItem icon={Columns2} onSelect={() => router.push(`/runs?selected=${id}`)}>
          Compare with…
        </MenuItem>
        {!run.parent && (
          <MenuItem danger icon={Trash2} onSelect={() => setDialog("delete")}>
            Delete
          </MenuItem>
        )}
      </Menu>
      {dialog === "rename" && (
        <RenameDialog title="Rename the run" name={name} save={rename} onClose={close} />
      )}
      {dialog === "delete" && (
        <ConfirmDialog
          title={`Delete “${name}”?`}
          description="Its results, its files and its share links go with it. This cannot be undone."
          action="Delete"
          mutation={remove}
          onClose={close}
        />
      )}
      {again.error && (
        <Dialog title="The run did not start" description={name} onClose={again.reset}>
          <ErrorNotice error={again.error} />
        </Dialog>
      )}
    </>
  );
}
