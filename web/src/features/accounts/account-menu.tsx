import { useMutation } from "@tanstack/react-query";
import { CircleUser, KeyRound, LogOut } from "lucide-react";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { IconButton } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { Menu, MenuItem } from "@/ui/menu";
import { ErrorNotice } from "@/ui/states";
import { NewPassword } from "./new-password";
import { enter } from "./session";

export function AccountMenu({ user }: { user: Schemas["User"] }) {
  const [changing, change] = useState(false);
  const signOut = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/v1/session")),
    onSuccess: () => enter("/sign-in"),
  });

  async function savePassword(field: (name: string) => string) {
    const body = { current: field("current"), password: field("password") };
    await unwrap(api.PUT("/api/v1/account/password", { body }));
    change(false);
  }

  return (
    <>
      <Menu trigger={<IconButton icon={CircleUser} label="Account" />}>
        <p className="max-w-64 truncate px-2 py-1.5 text-muted text-xs">{user.email}</p>
        <MenuItem icon={KeyRound} onSelect={() => change(true)}>
          Change password
        </MenuItem>
        <MenuItem icon={LogOut} onSelect={() => signOut.mutate()}>
          Sign out
        </MenuItem>
      </Menu>
      {changing && (
        <Dialog
          title="Change password"
          description="This signs you out everywhere else."
          onClose={() => change(false)}
        >
          <Form action="Change password" submit={savePassword}>
            <TextField
              label="Current password"
              name="current"
              type="password"
              autoComplete="current-password"
              required
            />
            <NewPassword label="New password" />
          </Form>
        </Dialog>
      )}
      {signOut.error && (
        <Dialog title="You are still signed in" description="" onClose={signOut.reset}>
          <ErrorNotice error={signOut.error} onRetry={signOut.mutate} />
        </Dialog>
      )}
    </>
  );
}
