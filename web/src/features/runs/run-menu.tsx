import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Columns2, FilePen, Pencil, RotateCw, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { api, unwrap } from "@/api/client";
import type { Run } from "@/api/types";
import { rerun } from "@/features/new-run/start-run";
import { runKey } from "@/features/run/queries";
import { Button } from "@/ui/button";
import { ConfirmDialog, Dialog, DialogActions } from "@/ui/dialog";
import { TextField } from "@/ui/field";
import { Menu, MenuItem } from "@/ui/menu";
import { ErrorNotice } from "@/ui/states";

type Named = Pick<Run, "id" | "name">;

interface RunMenuProps {
  run: Named;
  trigger: ReactNode;
  onDeleted?: () => void;
}

export function RunMenu({ run, trigger, onDeleted }: RunMenuProps) {
  const { id, name } = run;
  const router = useRouter();
  const client = useQueryClient();
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const close = () => setDialog(undefined);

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
        <MenuItem danger icon={Trash2} onSelect={() => setDialog("delete")}>
          Delete
        </MenuItem>
      </Menu>
      {dialog === "rename" && <RenameDialog run={run} onClose={close} />}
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

function RenameDialog({
  run: { id, name: oldName },
  onClose,
}: {
  run: Named;
  onClose: () => void;
}) {
  const client = useQueryClient();
  const [name, setName] = useState(oldName);
  const rename = useMutation({
    mutationFn: () =>
      unwrap(api.PATCH("/api/v1/runs/{id}", { params: { path: { id } }, body: { name } })),
    onSuccess: async (renamed) => {
      client.setQueryData<Run>(runKey({ id }), (shown) => shown && renamed);
      await client.invalidateQueries({ queryKey: ["runs"] });
      onClose();
    },
  });
  return (
    <Dialog title="Rename the run" description="Its share links show this name." onClose={onClose}>
      <form
        className="flex flex-col gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          rename.mutate();
        }}
      >
        <TextField
          label="Name"
          required
          maxLength={200}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <ErrorNotice error={rename.error} />
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={rename.isPending}>
            Rename
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
