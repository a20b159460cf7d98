import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Button } from "./button";
import { ConfirmDialog } from "./dialog";

interface RemoveProps {
  action: string;
  name: string;
  consequence: string;
  remove: () => Promise<unknown>;
}

/** Removes something for good, after asking. */
export function RemoveButton({ action, name, consequence, remove }: RemoveProps) {
  const [asking, ask] = useState(false);
  const mutation = useMutation({ mutationFn: remove, onSuccess: () => ask(false) });
  return (
    <>
      <Button size="sm" aria-label={`${action} ${name}`} onClick={() => ask(true)}>
        {action}
      </Button>
      {asking && (
        <ConfirmDialog
          title={`${action} ${name}?`}
          description={consequence}
          onClose={() => ask(false)}
          {...{ action, mutation }}
        />
      )}
    </>
  );
}
