import { useQuery } from "@tanstack/react-query";
import { answerTo, api } from "../../api/client";
import { serviceQuery } from "../../api/uploads";

/** The server's own kernels, and the releases of a repository. Both are oldest first. */
export function useServedVersions(repository: string): { kernels: string[]; tags: string[] } {
  const { data: releases = [] } = useQuery({
    queryKey: ["releases", repository],
    queryFn: () => {
      const params = { path: { repository } };
      return answerTo(api.GET("/api/v1/repositories/{repository}/releases", { params }));
    },
    enabled: repository !== "",
  });
  const kernels = useQuery(serviceQuery).data?.kernels ?? [];
  const tags = releases.map(({ name }) => name).filter((name) => !kernels.includes(name));
  return { kernels, tags };
}
