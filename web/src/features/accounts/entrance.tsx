import type { ReactNode } from "react";
import { Frame } from "@/shell/frame";
import { Card, PageHeader } from "@/ui/layout";

interface EntranceProps {
  title: string;
  description?: string;
  children: ReactNode;
}

/** A narrow page for someone who is not signed in. */
export function Entrance({ title, description, children }: EntranceProps) {
  return (
    <Frame>
      <Card className="mx-auto mt-[8vh] flex w-full max-w-sm flex-col gap-5 p-6">
        <PageHeader title={title} description={description} />
        {children}
      </Card>
    </Frame>
  );
}
