import { ComparePage } from "@/features/compare/compare-page";
import { type PageProps, queryOf } from "@/server/api";

export const metadata = { title: "Comparison" };

export default async function Page(props: PageProps) {
  const params = new URLSearchParams(await queryOf(props));
  // `base` and `head` are how the API's /compare names two runs.
  const runs = ["base", "head", "run"].flatMap((name) => params.getAll(name));
  return <ComparePage source={{ runs }} />;
}
