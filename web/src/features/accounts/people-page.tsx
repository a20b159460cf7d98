"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { RevokingDialog } from "@/features/projects/revoking-dialog";
import { Button } from "@/ui/button";
import { Checkbox } from "@/ui/field";
import { PageHeader } from "@/ui/layout";
import { ListCard } from "@/ui/list-card";
import { ErrorNotice } from "@/ui/states";
import { Time } from "@/ui/time";
import { Invitations } from "./invitations";
import { useSession } from "./session";

export function PeoplePage() {
  const me = useSession().data?.user;
  const users = useQuery({ queryKey: ["users"], queryFn: () => unwrap(api.GET("/api/v1/users")) });
  const [leaving, ask] = useState<{ user: string; email: string }>();
  const client = useQueryClient();
  // Invitations end with their maker's right to make them.
  const refresh = () =>
    Promise.all([users.refetch(), client.invalidateQueries({ queryKey: ["invitations"] })]);
  const setRole = useMutation({
    mutationFn: ({ user, admin }: { user: string; admin: boolean }) =>
      unwrap(api.PATCH("/api/v1/users/{user}", { params: { path: { user } }, body: { admin } })),
    onSettled: refresh,
  });

  async function remove(user: string, revoke: boolean) {
    await unwrap(
      api.DELETE("/api/v1/users/{user}", { params: { path: { user }, query: { revoke } } }),
    );
    await refresh();
  }

  return (
    <>
      <PageHeader
        title="People"
        description="Administrators invite people and manage accounts. Projects open only to their members."
      />
      <ErrorNotice error={setRole.error} />
      <ListCard
        label="Accounts"
        query={users}
        keyOf={({ id }) => id}
        empty={{ title: "No accounts" }}
        columns={[
          { title: "Name", cell: ({ name }) => <span className="font-medium">{name}</span> },
          { title: "Email", cell: ({ email }) => email },
          { title: "Joined", cell: ({ created_at }) => <Time value={created_at} /> },
          {
            title: "Role",
            cell: ({ id, admin }) => (
              <Checkbox
                checked={admin}
                disabled={id === me?.id || setRole.isPending}
                onChange={() => setRole.mutate({ user: id, admin: !admin })}
              >
                Administrator
              </Checkbox>
            ),
          },
        ]}
        actions={({ id, email }) =>
          id !== me?.id && (
            <Button
              size="sm"
              aria-label={`Remove ${email}`}
              onClick={() => ask({ user: id, email })}
            >
              Remove
            </Button>
          )
        }
      />
      {leaving && (
        <RevokingDialog
          title={`Remove ${leaving.email}?`}
          description="They can no longer sign in, and their invitations end. A project that has no other owner or member passes to you."
          action="Remove"
          grants={() =>
            unwrap(api.GET("/api/v1/users/{user}/grants", { params: { path: leaving } }))
          }
          confirm={(revoke) => remove(leaving.user, revoke)}
          onClose={() => ask(undefined)}
        />
      )}
      {users.data && <Invitations />}
    </>
  );
}
