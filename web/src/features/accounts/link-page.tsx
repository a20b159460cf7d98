"use client";

import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { useParams } from "next/navigation";
import { api, signInPath, unwrap } from "@/api/client";
import { buttonClass } from "@/ui/button";
import { TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { ErrorNotice, Loading } from "@/ui/states";
import { Entrance } from "./entrance";
import { NewPassword } from "./new-password";
import { enter, useSession } from "./session";

const WORDS = {
  setup: {
    title: "Set up this server",
    description: "You become its first administrator, and take over the runs made so far.",
    action: "Create account",
  },
  invite: {
    title: "Join Payloadbench",
    description: "You have been invited to this server.",
    action: "Create account",
  },
  reset: {
    title: "Choose a new password",
    description: "This signs you out everywhere else.",
    action: "Set password",
  },
};

/** Where a set-up, invitation or reset link leads. */
export function LinkPage() {
  const { token } = useParams<{ token: string }>();
  const session = useSession();
  const { data: link, error } = useQuery({
    queryKey: ["account-link", token],
    queryFn: () =>
      unwrap(api.GET("/api/v1/account-links/{token}", { params: { path: { token } } })),
    staleTime: Number.POSITIVE_INFINITY,
  });
  if (error) {
    return (
      <Entrance title="This link does not work">
        <ErrorNotice error={error} />
        <Link href="/sign-in" className={buttonClass()}>
          Sign in
        </Link>
      </Entrance>
    );
  }
  if (!link || session.isPending) {
    return (
      <Entrance title="One moment">
        <Loading label="Checking the link" rows={2} />
      </Entrance>
    );
  }

  const user = session.data?.user;
  if (link.kind === "invite" && user && [null, user.email].includes(link.email)) {
    const accept = async () => {
      await unwrap(api.POST("/api/v1/account/invitations", { body: { token } }));
      enter("/projects");
    };
    return (
      <Entrance title="You have been invited">
        <Form action="Accept the invitation" submit={accept}>
          <p className="wrap-anywhere text-sm">
            It applies to {user.email}, and then works for nobody else. To make another account with
            it, sign out first.
          </p>
        </Form>
      </Entrance>
    );
  }

  const isReset = link.kind === "reset";
  async function submit(field: (name: string) => string) {
    const body = { token, password: field("password") };
    const account = { ...body, email: field("email"), name: field("name") };
    await unwrap(
      isReset
        ? api.POST("/api/v1/password-resets", { body })
        : api.POST("/api/v1/accounts", { body: account }),
    );
    enter("/");
  }

  const { action, ...heading } = WORDS[link.kind];
  return (
    <Entrance {...heading}>
      <Form action={action} submit={submit}>
        {!isReset && <TextField label="Name" name="name" autoComplete="name" required />}
        <TextField
          label="Email"
          name="email"
          type="email"
          autoComplete="username"
          required
          defaultValue={link.email ?? ""}
          readOnly={link.email !== null}
        />
        <NewPassword label={isReset ? "New password" : "Password"} />
      </Form>
      {link.kind === "invite" && (
        <Link href={signInPath(`/invite/${token}`)} className="link text-sm">
          I already have an account
        </Link>
      )}
    </Entrance>
  );
}
