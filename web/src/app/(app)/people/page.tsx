import { PeoplePage } from "@/features/accounts/people-page";

export const metadata = { title: "People" };

export default function Page() {
  return <PeoplePage />;
}
