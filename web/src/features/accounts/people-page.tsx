"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { Checkbox } from "@/ui/field";
import { PageHeader } from "@/ui/layout";
import { ListCard } from "@/ui/list-card";
import { RemoveButton } from "@/ui/remove-button";
import { ErrorNotice } from "@/ui/states";
import { Time } from "@/ui/time";
import { Invitations } from "./invitations";
import { useSession } from "./session";

export function PeoplePage() {
  const me = useSession().data?.user;
  const users = useQuery({ queryKey: ["users"], queryFn: () => unwrap(api.GET("/api/v1/users")) });
  const setRole = useMutation({
    mutationFn: ({ user, admin }: { user: string; admin: boolean }) =>
      unwrap(api.PATCH("/api/v1/users/{user}", { params: { path: { user } }, body: { admin } })),
    onSettled: () => users.refetch(),
  });

  async function remove(user: string) {
    await unwrap(api.DELETE("/api/v1/users/{user}", { params: { path: { user } } }));
    await users.refetch();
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
            <RemoveButton
              action="Remove"
              name={email}
              consequence="They can no longer sign in. Projects of which they were the last member pass to you."
              remove={() => remove(id)}
            />
          )
        }
      />
      {users.data && <Invitations />}
    </>
  );
}
