"use client";

import { useParams, useRouter } from "next/navigation";
import { api, unwrap } from "@/api/client";
import { useSession } from "@/features/accounts/session";
import { TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { PageHeader, Section } from "@/ui/layout";
import { RemoveButton } from "@/ui/remove-button";
import { Empty, ErrorNotice, Loading, Notice } from "@/ui/states";
import { Keys } from "./keys";
import { Members } from "./members";
import { useProjectsQuery } from "./queries";

export function ProjectPage() {
  const { id } = useParams<{ id: string }>();
  const { data, error, refetch } = useProjectsQuery();
  const mode = useSession().data?.mode;
  const router = useRouter();
  if (error) return <ErrorNotice error={error} onRetry={refetch} />;
  if (!data) return <Loading label="Loading the project" />;
  const project = data.items.find((found) => found.id === id);
  if (!project) return <Empty title="No such project">It is gone, or you are not a member.</Empty>;
  const params = { path: { project: id } };
  const isOwner = project.role === "owner";

  async function rename(field: (name: string) => string) {
    await unwrap(
      api.PATCH("/api/v1/projects/{project}", { params, body: { name: field("name") } }),
    );
    await refetch();
  }

  async function leave() {
    router.push("/projects");
    await refetch();
  }

  return (
    <>
      <PageHeader title={project.name} description="Project settings" />
      {mode === "local" && (
        <Notice title="Members and keys are for a shared server">
          This one serves only this computer, and asks nobody to sign in.
        </Notice>
      )}
      {mode === "server" && (
        <>
          <Members project={id} isOwner={isOwner} onLeave={leave} />
          {project.role !== "viewer" && <Keys project={id} />}
        </>
      )}
      {isOwner && (
        <Section id="manage" title="Rename or delete">
          <Form key={project.name} inline action="Rename" submit={rename}>
            <TextField
              label="Name"
              name="name"
              required
              defaultValue={project.name}
              className="w-64"
            />
          </Form>
          <p className="flex flex-wrap items-center gap-3 text-muted text-sm">
            <RemoveButton
              action="Delete"
              name={project.name}
              consequence="All its runs, uploads, share links and keys are deleted for good."
              remove={() =>
                unwrap(api.DELETE("/api/v1/projects/{project}", { params })).then(leave)
              }
            />
            Removes the project with all its runs.
          </p>
        </Section>
      )}
    </>
  );
}
