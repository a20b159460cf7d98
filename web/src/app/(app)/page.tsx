import { NewRunPage } from "@/features/new-run/new-run-page";

export default function Page() {
  return <NewRunPage />;
}
