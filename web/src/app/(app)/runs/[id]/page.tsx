import type { Metadata } from "next";
import { cache } from "react";
import { loadRun } from "@/features/run/load";
import { RunPage } from "@/features/run/run-page";
import { type PageProps, queryOf } from "@/server/api";

type Props = PageProps<{ id: string }>;

const load = cache((id: string, query: string) => loadRun({ id }, `/runs/${id}`, query));

export async function generateMetadata(props: Props): Promise<Metadata> {
  const { run } = await load((await props.params).id, await queryOf(props));
  return { title: run?.name };
}

export default async function Page(props: Props) {
  const { id } = await props.params;
  const { first } = await load(id, await queryOf(props));
  return <RunPage key={id} source={{ id }} first={first} />;
}
