"use client";

import { Frame } from "@/shell/frame";
import { Button } from "@/ui/button";
import { PageHeader } from "@/ui/layout";

export default function Failed() {
  return (
    <Frame>
      <PageHeader
        title="This page could not be shown"
        description="The server may be restarting. Runs that it has accepted are kept."
      />
      <div>
        <Button onClick={() => window.location.reload()}>Try again</Button>
      </div>
    </Frame>
  );
}
