import { queryOptions } from "@tanstack/react-query";
import { answerTo, api } from "../../api/client";

export function commitQuery(repository: string, revision: string, count_all = false) {
  const params = { path: { repository, revision }, query: { count_all } };
  return queryOptions({
    queryKey: ["commit", params],
    queryFn: ({ signal }) =>
      answerTo(api.GET("/api/v1/repositories/{repository}/commits/{revision}", { params, signal })),
  });
}
