import { HistoryPage } from "@/features/history/history-page";

export const metadata = { title: "History" };

export default function Page() {
  return <HistoryPage />;
}
