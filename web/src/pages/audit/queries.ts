/** Requests that several audit pages share. */

import { answerTo, api } from "../../api/client";

export const scansQuery = {
  queryKey: ["scans"],
  queryFn: () => answerTo(api.GET("/api/v1/scans")),
  staleTime: 0,
};

export const rulesQuery = {
  queryKey: ["rules"],
  queryFn: () => answerTo(api.GET("/api/v1/rules")),
  staleTime: Infinity,
};
