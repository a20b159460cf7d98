import { Frame } from "@/shell/frame";
import NothingHere from "./(app)/not-found";

export default function NotFound() {
  return (
    <Frame>
      <NothingHere />
    </Frame>
  );
}
