import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { isShared, type Source } from "@/api/source";

export function useProjectsQuery(enabled = true) {
  return useQuery({
    queryKey: ["projects"],
    queryFn: () => unwrap(api.GET("/api/v1/projects")),
    enabled,
  });
}

export function useProjects() {
  return useProjectsQuery().data?.items ?? [];
}

/** Whether the reader holds only a link, or is a viewer in one of these projects. */
export function useReadOnly(source: Source, ...names: (string | null)[]): boolean {
  const shared = isShared(source);
  const projects = useProjectsQuery(!shared).data?.items ?? [];
  return shared || projects.some(({ name, role }) => names.includes(name) && role === "viewer");
}
