import type { ReactNode } from "react";
import { answerTo, api } from "../../api/client";
import type { CheckReport, Outlook } from "../../api/types";
import { useAction } from "../../api/useAction";
import { ActionButton } from "../../components/ActionButton";
import { Badge, type Tone } from "../../components/Badge";
import { Fold } from "../../components/Fold";
import { ErrorNotice, Warnings } from "../../components/Notice";
import { Prose } from "../../components/Prose";
import { Section } from "../../components/Section";
import { Part } from "../../lib/parts";
import { rowsOf, type Cell, type Gravity, type Row } from "./grid";
import { Locations } from "./Locations";

const GRAVITIES: Record<Gravity, { label: string; tone?: Tone }> = {
  issues: { label: "breaks", tone: "bad" },
  unsure: { label: "may break", tone: "warn" },
  silent: { label: "breaks silently", tone: "warn" },
  early: { label: "going away", tone: "accent" },
};

interface Props {
  /** The id of the check. */
  job: string;
  /** What the driver is called. */
  title: string;
  report: CheckReport;
  /** Gets the job of a port. */
  onStart: (job: string) => void;
}

/** What each kernel will break in a driver, as a grid of issues against kernels. */
export function Forecast(props: Props): ReactNode {
  const { start, kernels } = props.report;
  const notes = [...new Set(kernels.flatMap((kernel) => kernel.notes))].map((note) => {
    const names = kernels.filter((kernel) => kernel.notes.includes(note)).map(({ name }) => name);
    return `${names.join(", ")}: ${note}`;
  });
  return (
    <Section title="Forecast">
      <p className="muted">
        Read from the source of <strong>{props.title}</strong> as it was sent, and not compiled. It
        is taken to build on {start.name}.
      </p>
      <Warnings warnings={notes} />
      <div className="card scroll-x" tabIndex={0} role="group" aria-label="Issues by kernel">
        <table className="table forecast">
          <thead>
            <tr>
              <th>Issue</th>
              {kernels.map((kernel) => (
                <th key={kernel.name}>
                  <div className="stack close">
                    {kernel.name} <Prospect kernel={kernel} />
                  </div>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rowsOf(kernels).map((row) => (
              <tr key={`${row.kind} ${row.name}`}>
                <th scope="row">
                  <Description row={row} kernels={kernels} />
                </th>
                {row.cells.map((cell, position) => (
                  <td key={position} data-heading={kernels[position]?.name}>
                    <CellBadge cell={cell} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <PatchOffers {...props} />
    </Section>
  );
}

/** Ports the files that were checked, which the server has kept, to a kernel that breaks them. */
function PatchOffers({ job, report, onStart }: Props): ReactNode {
  const port = useAction({
    mutationFn: (to_revision: string) => {
      const request = { params: { path: { job } }, body: { to_revision } };
      return answerTo(api.POST("/api/v1/checks/{job}/ports", request));
    },
    onSuccess: (started) => onStart(started.id),
  });
  const broken = report.kernels.filter(({ issues, silent }) => issues.length + silent.length > 0);
  if (broken.length === 0) return null;
  return (
    <>
      <div className="row">
        {broken.map(({ name }) => (
          <ActionButton
            key={name}
            className="button"
            disabled={port.isPending}
            onClick={() => port.run(name)}
          >
            Make a patch for {name}
          </ActionButton>
        ))}
      </div>
      <ErrorNotice error={port.error} />
    </>
  );
}

function Prospect({ kernel }: { kernel: Outlook }): ReactNode {
  if (kernel.builds === null) return <Badge tone="warn">cannot tell</Badge>;
  return kernel.builds ? <Badge tone="good">should build</Badge> : <Badge tone="bad">fails</Badge>;
}

function CellBadge({ cell }: { cell: Cell | undefined }): ReactNode {
  if (!cell) return <span className="muted small">no</span>;
  const { label, tone } = GRAVITIES[cell.gravity];
  return <Badge tone={tone}>{label}</Badge>;
}

function Description({ row, kernels }: { row: Row; kernels: Outlook[] }): ReactNode {
  const summary = (
    <>
      <code className="issue-code">{row.name}</code> <Badge>{row.kind}</Badge>
    </>
  );
  return (
    <Fold name={`${row.kind} ${row.name}`} summary={summary}>
      {row.cells.map(
        (cell, position) =>
          cell && (
            <div key={position} className="stack close">
              <p>
                <strong>{kernels[position]?.name}:</strong> <Prose text={cell.item.summary} />{" "}
                {"details" in cell.item && <Prose text={cell.item.details.advice ?? ""} />}
              </p>
              <Part name={kernels[position]?.name ?? ""}>
                <Locations locations={cell.item.locations} />
              </Part>
            </div>
          ),
      )}
    </Fold>
  );
}
