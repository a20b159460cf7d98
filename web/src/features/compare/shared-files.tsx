import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { read, sourceUrl } from "@/api/source";

/** One run's uploads, for the holder of a link that includes everything. */
export function SharedFiles({ token }: { token: string }) {
  const source = { token };
  const { data } = useQuery({ queryKey: ["files", token], queryFn: () => read(source, "") });
  return data?.files.map(({ kind, name }, index) => (
    <a
      key={`${kind} ${name}`}
      download
      href={sourceUrl(source, `/files/${index}`)}
      className="link flex items-center gap-1 font-normal text-xs"
    >
      <Download aria-hidden className="size-3 shrink-0" />
      {name}
    </a>
  ));
}
