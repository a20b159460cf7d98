import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { useSession } from "@/features/accounts/session";
import { TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { Section } from "@/ui/layout";
import { ListCard } from "@/ui/list-card";
import { RemoveButton } from "@/ui/remove-button";

const PATH = "/api/v1/projects/{project}/members";

export function Members({ project, onLeave }: { project: string; onLeave: () => Promise<void> }) {
  const me = useSession().data?.user;
  const params = { path: { project } };
  const members = useQuery({
    queryKey: ["members", project],
    queryFn: () => unwrap(api.GET(PATH, { params })),
  });

  async function add(field: (name: string) => string) {
    await unwrap(api.POST(PATH, { params, body: { email: field("email") } }));
    await members.refetch();
  }

  async function remove(user: string) {
    await unwrap(api.DELETE(`${PATH}/{user}`, { params: { path: { project, user } } }));
    await (user === me?.id ? onLeave() : members.refetch());
  }

  return (
    <Section
      id="members"
      title="Members"
      description="Members see and change everything here. Someone without an account needs an administrator's invitation first."
    >
      <Form inline action="Add member" submit={add}>
        <TextField label="Email" name="email" type="email" required className="w-64" />
      </Form>
      <ListCard
        label="Members"
        query={members}
        keyOf={({ id }) => id}
        empty={{ title: "No members" }}
        columns={[
          { title: "Name", cell: ({ name }) => <span className="font-medium">{name}</span> },
          { title: "Email", cell: ({ email }) => email },
        ]}
        actions={({ id, email }) => (
          <RemoveButton
            action="Remove"
            name={email}
            consequence="They lose sight of this project. Keys and share links that they made keep working."
            remove={() => remove(id)}
          />
        )}
      />
    </Section>
  );
}
