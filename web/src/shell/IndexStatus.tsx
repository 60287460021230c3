import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { cache } from "../api/cache";
import { answerTo, api } from "../api/client";
import type { ServedRepository } from "../api/types";
import { Progress } from "../components/JobStatus";
import { Notice } from "../components/Notice";
import { Prose } from "../components/Prose";

/** Says that the index is being built, or why it could not be. Silent when it is ready. */
export function IndexStatus({ repository }: { repository: ServedRepository }): ReactNode {
  const { name, index, search } = repository;
  const retry = useMutation({
    mutationFn: () => {
      const params = { path: { repository: name } };
      return answerTo(api.POST("/api/v1/repositories/{repository}/index", { params }));
    },
    onSettled: () => cache.invalidateQueries({ queryKey: ["repositories"] }),
  });
  if (index.state === "failed") {
    return (
      <Notice tone="bad">
        The index of {name} is not built: <Prose text={index.job?.error ?? "it was cancelled."} />{" "}
        <button type="button" className="link-button" onClick={() => retry.mutate()}>
          Try again
        </button>
      </Notice>
    );
  }
  if (index.job) return <Progress job={index.job} title={`Indexing ${name}.`} />;
  // A back end that failed is the search page's to explain: the other pages work without it.
  if (search.state !== "building" || !search.job) return null;
  return <Progress job={search.job} title={`Preparing the search of ${name}.`} />;
}
