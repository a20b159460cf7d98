"use client";

import Link from "next/link";
import { api, unwrap } from "@/api/client";
import { buttonClass } from "@/ui/button";
import { TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { Notice } from "@/ui/states";
import { Entrance } from "./entrance";
import { enter, useSession } from "./session";

export function SignInPage() {
  const { data: session } = useSession();

  async function signIn(field: (name: string) => string) {
    const body = { email: field("email"), password: field("password") };
    await unwrap(api.POST("/api/v1/session", { body }));
    enter(new URLSearchParams(window.location.search).get("next"));
  }

  if (session?.mode === "local") {
    return (
      <Entrance title="No need to sign in" description="This server only serves this computer.">
        <Link href="/" className={buttonClass({ variant: "primary" })}>
          Start a run
        </Link>
      </Entrance>
    );
  }
  return (
    <Entrance title="Sign in">
      {session?.needs_setup && (
        <Notice tone="accent" title="There is no account yet">
          Open the set-up link that the server printed when it started.
        </Notice>
      )}
      <Form action="Sign in" submit={signIn}>
        <TextField label="Email" name="email" type="email" autoComplete="username" required />
        <TextField
          label="Password"
          name="password"
          type="password"
          autoComplete="current-password"
          required
        />
      </Form>
      <p className="text-muted text-xs leading-5">
        Accounts are by invitation. If you have forgotten your password, whoever runs this server
        can make you a link with{" "}
        <code className="whitespace-nowrap">payloadbench reset-password</code>.
      </p>
    </Entrance>
  );
}
