import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { CopyField } from "@/ui/copy-field";
import { TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { Section } from "@/ui/layout";
import { ListCard } from "@/ui/list-card";
import { RemoveButton } from "@/ui/remove-button";
import { Notice } from "@/ui/states";
import { Time } from "@/ui/time";

const PATH = "/api/v1/projects/{project}/keys";

export function Keys({ project }: { project: string }) {
  const params = { path: { project } };
  const keys = useQuery({
    queryKey: ["keys", project],
    queryFn: () => unwrap(api.GET(PATH, { params })),
  });
  const [secret, setSecret] = useState<string | null>(null);

  async function create(field: (name: string) => string) {
    setSecret((await unwrap(api.POST(PATH, { params, body: { name: field("name") } }))).key);
    await keys.refetch();
  }

  async function revoke(key: string) {
    await unwrap(api.DELETE(`${PATH}/{key}`, { params: { path: { project, key } } }));
    setSecret(null);
    await keys.refetch();
  }

  return (
    <Section
      id="keys"
      title="API keys"
      description="For CI. A key submits and reads this project's runs. It cannot delete or administer."
    >
      <Form inline action="Create key" submit={create}>
        <TextField label="Name of a new key" name="name" required className="w-64" />
      </Form>
      {secret && (
        <Notice tone="good" title="Copy this key now. It is not shown again.">
          <CopyField label="API key" value={secret} />
          <p className="mt-2">
            Store it in CI as <code>PAYLOADBENCH_API_KEY</code>, set <code>PAYLOADBENCH_URL</code>{" "}
            to <code>{window.location.origin}</code>, and run <code>payloadbench submit</code>.
          </p>
        </Notice>
      )}
      <ListCard
        label="API keys"
        query={keys}
        keyOf={({ id }) => id}
        empty={{ title: "No keys" }}
        columns={[
          { title: "Name", cell: ({ name }) => <span className="font-medium">{name}</span> },
          { title: "Starts with", cell: ({ prefix }) => <code>{prefix}…</code> },
          { title: "Made by", cell: ({ made_by }) => made_by ?? "Not recorded" },
          { title: "Created", cell: ({ created_at }) => <Time value={created_at} /> },
          {
            title: "Last used",
            cell: ({ last_used_at: at }) => (at ? <Time value={at} /> : "Never"),
          },
        ]}
        actions={({ id, name }) => (
          <RemoveButton
            action="Revoke"
            name={name}
            consequence="Whatever uses this key is refused from now on."
            remove={() => revoke(id)}
          />
        )}
      />
    </Section>
  );
}
