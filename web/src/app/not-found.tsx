import Link from "next/link";
import { Frame } from "@/shell/frame";
import { buttonClass } from "@/ui/button";
import { PageHeader } from "@/ui/layout";

export default function NotFound() {
  return (
    <Frame>
      <PageHeader
        title="Nothing at this address"
        description="The run may have been deleted, or the link revoked or mistyped."
      />
      <div>
        <Link href="/runs" className={buttonClass()}>
          See the runs
        </Link>
      </div>
    </Frame>
  );
}
