import { useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import type { ReactNode } from "react";
import { Button } from "./button";
import { ErrorNotice } from "./states";

interface FormProps {
  action: string;
  /** Gets the text of each named field. A failure is shown, and the fields keep their values. */
  submit: (field: (name: string) => string) => Promise<unknown>;
  /** Fields and button in one row, for adding to a list. */
  inline?: boolean;
  children: ReactNode;
}

export function Form({ action, submit, inline, children }: FormProps) {
  const send = useMutation({
    mutationFn: async (form: HTMLFormElement) => {
      const fields = new FormData(form);
      await submit((name) => String(fields.get(name) ?? ""));
      form.reset();
    },
  });
  return (
    <form
      // Should scripts not have loaded yet, a password must not end up in the address.
      method="post"
      className="flex flex-col gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        send.mutate(event.currentTarget);
      }}
    >
      <div className={clsx("flex gap-3", inline ? "flex-wrap items-end" : "flex-col")}>
        {children}
        <Button type="submit" variant="primary" busy={send.isPending}>
          {action}
        </Button>
      </div>
      <ErrorNotice error={send.error} />
    </form>
  );
}
