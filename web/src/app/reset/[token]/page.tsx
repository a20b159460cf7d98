import { LinkPage } from "@/features/accounts/link-page";

export const metadata = { title: "New password" };

export default function Page() {
  return <LinkPage />;
}
