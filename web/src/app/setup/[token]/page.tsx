import { LinkPage } from "@/features/accounts/link-page";

export const metadata = { title: "Set up" };

export default function Page() {
  return <LinkPage />;
}
