import * as Radix from "@radix-ui/react-dialog";
import clsx from "clsx";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "./button";
import { ErrorNotice } from "./states";

interface DialogProps {
  title: string;
  description: ReactNode;
  onClose: () => void;
  wide?: boolean;
  children: ReactNode;
}

/** Open for as long as it is rendered, so its contents start afresh each time. */
export function Dialog({ title, description, onClose, wide, children }: DialogProps) {
  // Radix only returns focus to a trigger of its own.
  const [opener] = useState(() => globalThis.document?.activeElement as HTMLElement | null);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 grid items-start justify-items-center overflow-y-auto bg-scrim p-3 sm:py-[8vh]">
          <Radix.Content
            onCloseAutoFocus={() => opener?.focus({ preventScroll: true })}
            className={clsx(
              "relative w-full min-w-0 rounded-xl border bg-surface p-5 shadow-2xl outline-none",
              wide ? "max-w-4xl" : "max-w-lg",
            )}
          >
            <Radix.Title className="wrap-anywhere pr-8 font-semibold text-lg">{title}</Radix.Title>
            <Radix.Description className="wrap-anywhere mt-0.5 text-muted text-sm">
              {description}
            </Radix.Description>
            <div className="mt-4 flex flex-col gap-4">{children}</div>
            <IconButton
              icon={X}
              label="Close"
              onClick={onClose}
              className="absolute top-4 right-3"
            />
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

export function DialogActions({ children }: { children: ReactNode }) {
  return <div className="flex flex-wrap justify-end gap-2">{children}</div>;
}

interface ConfirmProps extends Omit<DialogProps, "children" | "wide"> {
  children?: ReactNode;
  action: string;
  mutation: { mutate: () => void; isPending: boolean; error: Error | null };
}

/** Asks before something that cannot be undone. */
export function ConfirmDialog({ action, mutation, children, ...dialog }: ConfirmProps) {
  return (
    <Dialog {...dialog}>
      {children}
      <ErrorNotice error={mutation.error} />
      <DialogActions>
        <Button onClick={dialog.onClose}>Keep</Button>
        <Button variant="danger" busy={mutation.isPending} onClick={() => mutation.mutate()}>
          {action}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
