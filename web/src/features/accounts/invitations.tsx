import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { useProjects } from "@/features/projects/queries";
import { ROLES, type Role, roleLabel } from "@/features/projects/roles";
import { CopyField } from "@/ui/copy-field";
import { Checkbox, LabelledSelect, TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { Section } from "@/ui/layout";
import { ListCard } from "@/ui/list-card";
import { RemoveButton } from "@/ui/remove-button";
import { Notice } from "@/ui/states";
import { Time } from "@/ui/time";

export function Invitations() {
  const invitations = useQuery({
    queryKey: ["invitations"],
    queryFn: () => unwrap(api.GET("/api/v1/invitations")),
  });
  const projects = useProjects().filter(({ role }) => role === "owner");
  const [role, setRole] = useState<Role>("member");
  const [project, setProject] = useState("");
  const [link, setLink] = useState<string | null>(null);

  async function invite(field: (name: string) => string) {
    const body = {
      email: field("email") || null,
      project: project || null,
      role,
      admin: !!field("admin"),
    };
    setLink((await unwrap(api.POST("/api/v1/invitations", { body }))).url);
    await invitations.refetch();
  }

  async function revoke(invitation: string) {
    const params = { path: { invitation } };
    await unwrap(api.DELETE("/api/v1/invitations/{invitation}", { params }));
    setLink(null);
    await invitations.refetch();
  }

  return (
    <Section
      id="invitations"
      title="Invitations"
      description="Each is a link for one person, with or without an account. No mail is sent: pass it on yourself. It ends if its maker loses the right to make it."
    >
      <Form inline action="Create invitation" submit={invite}>
        <TextField
          label="Only for this email (optional)"
          name="email"
          type="email"
          className="w-64"
        />
        <LabelledSelect
          label="Joins the project"
          className="max-w-64"
          value={project}
          onChange={setProject}
          options={[
            { value: "", label: "None" },
            ...projects.map(({ name }) => ({ value: name, label: name })),
          ]}
        />
        {project && <LabelledSelect label="As" value={role} options={ROLES} onChange={setRole} />}
        <Checkbox name="admin" className="h-8">
          Administrator
        </Checkbox>
      </Form>
      {link && (
        <Notice tone="good" title="Copy this link now. It is not shown again.">
          <CopyField label="Invitation link" value={link} />
        </Notice>
      )}
      <ListCard
        label="Open invitations"
        query={invitations}
        keyOf={({ id }) => id}
        empty={{ title: "No open invitations" }}
        columns={[
          { title: "For", cell: ({ email }) => email ?? "Anyone with the link" },
          {
            title: "Role",
            cell: ({ admin, project_id, role }) =>
              [admin && "Administrator", project_id && roleLabel(role)]
                .filter(Boolean)
                .join(", ") || "No project",
          },
          { title: "Made by", cell: ({ made_by }) => made_by ?? "Not recorded" },
          { title: "Expires", cell: ({ expires_at }) => <Time value={expires_at} /> },
        ]}
        actions={({ id, email }) => (
          <RemoveButton
            action="Revoke"
            name={email ? `the invitation for ${email}` : "the invitation"}
            consequence="Its link stops working."
            remove={() => revoke(id)}
          />
        )}
      />
    </Section>
  );
}
