import { LinkPage } from "@/features/accounts/link-page";

export const metadata = { title: "Join" };

export default function Page() {
  return <LinkPage />;
}
