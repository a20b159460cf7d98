import { loadShare } from "@/features/share/load";
import { previewImage } from "@/features/share/preview-image";

export async function GET(request: Request, { params }: { params: Promise<{ token: string }> }) {
  const query = new URL(request.url).searchParams.toString();
  const { preview } = await loadShare((await params).token, query);
  return preview ? previewImage(preview) : new Response(null, { status: 503 });
}
