import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";

export function useProjectsQuery() {
  return useQuery({ queryKey: ["projects"], queryFn: () => unwrap(api.GET("/api/v1/projects")) });
}

export function useProjects() {
  return useProjectsQuery().data?.items ?? [];
}
