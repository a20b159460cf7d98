import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Button } from "./button";
import { Dialog, DialogActions } from "./dialog";
import { TextField } from "./field";
import { ErrorNotice } from "./states";

interface RenameProps {
  title: string;
  name: string;
  save: (name: string) => Promise<unknown>;
  onClose: () => void;
}

export function RenameDialog({ title, name: oldName, save, onClose }: RenameProps) {
  const [name, setName] = useState(oldName);
  const rename = useMutation({ mutationFn: () => save(name), onSuccess: onClose });
  return (
    <Dialog title={title} description="Share links show this name." onClose={onClose}>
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
