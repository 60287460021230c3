import { skipToken, useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { answerTo, api } from "../../api/client";
import type { Summary } from "../../api/types";
import { Empty } from "../../components/Empty";
import { Form } from "../../components/Form";
import { Loaded } from "../../components/Loaded";
import { SortableTable } from "../../components/Table";
import { TextField } from "../../components/TextField";
import { formatCount, formatPercent, plural } from "../../lib/format";
import { replaceParams, useParams } from "../../lib/url";

/** How often each name of the socket and TLS APIs is used, alone and in combination. */
export function Indicators({ id, summary }: { id: number; summary: Summary }): ReactNode {
  const used = summary.indicators.filter(({ sum }) => sum > 0);
  if (used.length === 0) return <Empty title="These sources use no socket or TLS API" />;
  return (
    <>
      <Combination id={id} />
      <SortableTable
        noun="indicator"
        rows={used.sort((one, other) => other.packages - one.packages || other.sum - one.sum)}
        numeric={["Packages", "Reference ratio", "Uses", "Mean"]}
        columns={{
          Indicator: ({ name }) => <code>{name}</code>,
          Group: ({ group }) => <span className="muted">{group}</span>,
          Packages: ({ packages }) => formatCount(packages),
          "Reference ratio": ({ ratio }) => formatPercent(ratio, 1),
          Uses: ({ sum }) => formatCount(sum),
          Mean: ({ mean }) => mean.toFixed(1),
        }}
        values={{
          Indicator: ({ name }) => name,
          Group: ({ group }) => group,
          Packages: ({ packages }) => packages,
          "Reference ratio": ({ ratio }) => ratio,
          Uses: ({ sum }) => sum,
          Mean: ({ mean }) => mean,
        }}
      />
    </>
  );
}

function Combination({ id }: { id: number }): ReactNode {
  const asked = useParams();
  const query = { expression: asked.get("uses") ?? "", among: asked.get("among") ?? undefined };
  const [uses, setUses] = useState(query.expression);
  const [among, setAmong] = useState(query.among ?? "");
  const params = { path: { scan: id }, query };
  const answer = useQuery({
    queryKey: ["scan", id, query],
    queryFn: query.expression
      ? () => answerTo(api.GET("/api/v1/scans/{scan}/combination", { params }))
      : skipToken,
  });
  return (
    <>
      <Form className="fields" onSubmit={() => replaceParams({ uses, among })}>
        <TextField
          label="Packages that use"
          placeholder="SOCK_DGRAM & sendto & !sendmsg"
          value={uses}
          onChange={setUses}
        />
        <TextField
          label="Among those that use"
          placeholder="Anything"
          value={among}
          onChange={setAmong}
        />
        <button className="button">Count</button>
      </Form>
      {query.expression && (
        <Loaded query={answer}>
          {({ count, among: total, ratio, packages }) => (
            <p role="status">
              <strong>
                {count} of {plural(total, "package")}
                {ratio !== null && ` (${formatPercent(ratio, 1)})`}
              </strong>{" "}
              <span className="muted">{packages.join(", ")}</span>
            </p>
          )}
        </Loaded>
      )}
    </>
  );
}
