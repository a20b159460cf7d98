import { cache } from "react";
import { read } from "@/api/source";
import { loadRun } from "@/features/run/load";
import { forPage, visitorApi } from "@/server/api";
import { previewOfComparison, previewOfEndpoints, previewOfRun } from "./preview";

/** All that a share link's page, metadata and image need. A revoked link ends here, as a 404. */
export const loadShare = cache(async (token: string, query: string) => {
  const client = await visitorApi();
  const source = { token };
  const address = `/shared/${token}`;
  const link = await forPage(address, read(source, "/link", { client }));
  if (!link) throw new Error("The API does not answer.");

  if (link.kind === "comparison") {
    const asked = { client, query: { pair: new URLSearchParams(query).getAll("pair") } };
    const compared = await forPage(address, read(source, "/comparisons", asked));
    return { link, compared, preview: compared && previewOfComparison(compared) };
  }
  const { run, analysis, endpoints, first } = await loadRun(source, address, query);
  if (run && endpoints) return { link, first, preview: previewOfEndpoints(run.name, endpoints) };
  return { link, first, preview: run && previewOfRun(run, analysis) };
});
