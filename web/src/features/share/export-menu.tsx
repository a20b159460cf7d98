import { Download } from "lucide-react";
import { Button } from "@/ui/button";
import { Menu, MenuDownload } from "@/ui/menu";

const KINDS = { html: "HTML report with charts", csv: "CSV", json: "JSON", md: "Markdown" };
type Kind = keyof typeof KINDS;

export function ExportMenu({ kinds, urlOf }: { kinds: Kind[]; urlOf: (kind: Kind) => string }) {
  return (
    <Menu trigger={<Button icon={Download}>Export</Button>}>
      {kinds.map((kind) => (
        <MenuDownload key={kind} href={urlOf(kind)}>
          {KINDS[kind]}
        </MenuDownload>
      ))}
    </Menu>
  );
}
