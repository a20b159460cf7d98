import Link from "next/link";
import { buttonClass } from "@/ui/button";
import { PageHeader } from "@/ui/layout";

/** The layout beside this file has already given it a frame. */
export default function NothingHere() {
  return (
    <>
      <PageHeader
        title="Nothing at this address"
        description="The run may have been deleted, or the link revoked or mistyped."
      />
      <div>
        <Link href="/runs" className={buttonClass()}>
          See the runs
        </Link>
      </div>
    </>
  );
}
