"use client";

import Link from "next/link";
import { useRouter } from "next/navigation";
import { api, unwrap } from "@/api/client";
import { buttonClass } from "@/ui/button";
import { TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { PageHeader } from "@/ui/layout";
import { ListCard } from "@/ui/list-card";
import { Time } from "@/ui/time";
import { useProjectsQuery } from "./queries";
import { roleLabel } from "./roles";

export function ProjectsPage() {
  const projects = useProjectsQuery();
  const router = useRouter();

  async function create(field: (name: string) => string) {
    const { id } = await unwrap(api.POST("/api/v1/projects", { body: { name: field("name") } }));
    await projects.refetch();
    router.push(`/projects/${id}`);
  }

  return (
    <>
      <PageHeader
        title="Projects"
        description="A project holds runs, and says who may see them and which keys may add to them."
      />
      <Form inline action="Create project" submit={create}>
        <TextField label="Name of a new project" name="name" required className="w-64" />
      </Form>
      <ListCard
        label="Projects"
        query={projects}
        keyOf={({ id }) => id}
        empty={{
          title: "No projects yet",
          hint: "Create one, or ask an owner to add you to theirs.",
        }}
        columns={[
          {
            title: "Name",
            cell: ({ id, name }) => (
              <Link href={`/projects/${id}`} className="font-medium hover:underline">
                {name}
              </Link>
            ),
          },
          { title: "Your role", cell: ({ role }) => roleLabel(role) },
          { title: "Created", cell: ({ created_at }) => <Time value={created_at} /> },
        ]}
        actions={({ name }) => (
          <Link
            href={`/runs?${new URLSearchParams({ project: name })}`}
            aria-label={`Runs of ${name}`}
            className={buttonClass({ size: "sm" })}
          >
            Runs
          </Link>
        )}
      />
    </>
  );
}
