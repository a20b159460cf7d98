import type { Metadata } from "next";
import { ComparePage } from "@/features/compare/compare-page";
import { RunPage } from "@/features/run/run-page";
import { loadShare } from "@/features/share/load";
import { PREVIEW_SIZE } from "@/features/share/preview";
import { type PageProps, queryOf } from "@/server/api";
import { Frame } from "@/shell/frame";
import { Badge } from "@/ui/badge";

type Props = PageProps<{ token: string }>;

export async function generateMetadata(props: Props): Promise<Metadata> {
  const query = await queryOf(props);
  const { link, preview } = await loadShare((await props.params).token, query);
  const image = `${link.url}/preview.png${query && `?${query}`}`;
  return {
    title: preview?.title,
    description: preview?.headline,
    robots: { index: false },
    openGraph: { images: [{ url: image, alt: preview?.headline, ...PREVIEW_SIZE }] },
    twitter: { card: "summary_large_image" },
  };
}

export default async function Page(props: Props) {
  const { token } = await props.params;
  const { link, first, compared } = await loadShare(token, await queryOf(props));
  return (
    <Frame account={<Badge>Shared, read-only</Badge>}>
      {first ? (
        <RunPage source={{ token }} first={first} />
      ) : (
        <ComparePage source={{ token }} first={compared} downloads={link.include === "data"} />
      )}
    </Frame>
  );
}
