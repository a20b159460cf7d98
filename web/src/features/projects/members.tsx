import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { useSession } from "@/features/accounts/session";
import { Button } from "@/ui/button";
import { LabelledSelect, Select, TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { Section } from "@/ui/layout";
import { ListCard } from "@/ui/list-card";
import { ErrorNotice } from "@/ui/states";
import { RevokingDialog } from "./revoking-dialog";
import { ROLES, type Role, roleLabel } from "./roles";

const PATH = "/api/v1/projects/{project}/members";

interface MembersProps {
  project: string;
  isOwner: boolean;
  onLeave: () => Promise<void>;
}

export function Members({ project, isOwner, onLeave }: MembersProps) {
  const me = useSession().data?.user;
  const client = useQueryClient();
  const params = { path: { project } };
  const members = useQuery({
    queryKey: ["members", project],
    queryFn: () => unwrap(api.GET(PATH, { params })),
  });
  const [role, setRole] = useState<Role>("member");
  const [asked, ask] = useState<{ member: Schemas["Member"]; stays: boolean }>();

  async function add(field: (name: string) => string) {
    await unwrap(api.POST(PATH, { params, body: { email: field("email"), role } }));
    await members.refetch();
  }

  async function change(user: string, role: Role, revoke = false) {
    const params = { path: { project, user }, query: { revoke } };
    await unwrap(api.PATCH(`${PATH}/{user}`, { params, body: { role } }));
    await Promise.all([members.refetch(), client.invalidateQueries({ queryKey: ["projects"] })]);
  }
  const promote = useMutation({ mutationFn: (to: [string, Role]) => change(...to) });

  async function remove(user: string, revoke: boolean) {
    const params = { path: { project, user }, query: { revoke } };
    await unwrap(api.DELETE(`${PATH}/{user}`, { params }));
    await (user === me?.id ? onLeave() : members.refetch());
  }

  function dialog({ member: { id: user, email }, stays }: NonNullable<typeof asked>) {
    const words = stays
      ? {
          title: `Make ${email} a viewer?`,
          action: "Make a viewer",
          description: "They can then only read.",
        }
      : {
          title: `Remove ${email}?`,
          action: "Remove",
          description: "They lose sight of this project.",
        };
    const params = { path: { project, user } };
    return (
      <RevokingDialog
        {...words}
        grants={() => unwrap(api.GET(`${PATH}/{user}/grants`, { params }))}
        confirm={(revoke) => (stays ? change(user, "viewer", revoke) : remove(user, revoke))}
        onClose={() => ask(undefined)}
      />
    );
  }

  return (
    <Section
      id="members"
      title="Members"
      description="Viewers read and download. Members also run, share and make keys. Owners also manage people and the project. Someone without an account needs an administrator's invitation first."
    >
      {isOwner && (
        <Form inline action="Add member" submit={add}>
          <TextField label="Email" name="email" type="email" required className="w-64" />
          <LabelledSelect label="Role" value={role} options={ROLES} onChange={setRole} />
        </Form>
      )}
      <ErrorNotice error={promote.error} />
      <ListCard
        label="Members"
        query={members}
        keyOf={({ id }) => id}
        empty={{ title: "No members" }}
        columns={[
          {
            title: "Person",
            cell: ({ name, email }) => (
              <div className="wrap-anywhere">
                <div className="font-medium">{name}</div>
                <div className="text-muted text-xs">{email}</div>
              </div>
            ),
          },
          {
            title: "Role",
            cell: (member) =>
              isOwner ? (
                <Select
                  aria-label={`Role of ${member.email}`}
                  className="w-24"
                  value={member.role}
                  options={ROLES}
                  onChange={(to) =>
                    to === "viewer" ? ask({ member, stays: true }) : promote.mutate([member.id, to])
                  }
                />
              ) : (
                roleLabel(member.role)
              ),
          },
        ]}
        actions={(member) =>
          (isOwner || member.id === me?.id) && (
            <Button
              size="sm"
              aria-label={`Remove ${member.email}`}
              onClick={() => ask({ member, stays: false })}
            >
              Remove
            </Button>
          )
        }
      />
      {asked && dialog(asked)}
    </Section>
  );
}
