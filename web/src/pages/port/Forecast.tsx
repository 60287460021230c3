import type { ReactNode } from "react";
import type { CheckReport, Outlook } from "../../api/types";
import { Badge, type Tone } from "../../components/Badge";
import { Fold } from "../../components/Fold";
import { Warnings } from "../../components/Notice";
import { Prose } from "../../components/Prose";
import { Section } from "../../components/Section";
import { rowsOf, type Cell, type Gravity, type Row } from "./grid";
import { Locations } from "./Locations";

const GRAVITIES: Record<Gravity, { label: string; tone?: Tone }> = {
  issues: { label: "breaks", tone: "bad" },
  unsure: { label: "may break", tone: "warn" },
  silent: { label: "breaks silently", tone: "warn" },
  early: { label: "going away", tone: "accent" },
};

/** What each kernel will break in a driver, as a grid of issues against kernels. */
export function Forecast({ report }: { report: CheckReport }): ReactNode {
  const { start, kernels } = report;
  const notes = [...new Set(kernels.flatMap((kernel) => kernel.notes))].map((note) => {
    const names = kernels.filter((kernel) => kernel.notes.includes(note)).map(({ name }) => name);
    return `${names.join(", ")}: ${note}`;
  });
  return (
    <Section title="Forecast">
      <p className="muted">
        Read from the source, and not compiled. The driver is taken to build on {start.name}.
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
                  <td key={position}>
                    <CellBadge cell={cell} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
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
    <Fold summary={summary}>
      {row.cells.map(
        (cell, position) =>
          cell && (
            <div key={position} className="stack close">
              <p>
                <strong>{kernels[position]?.name}:</strong> <Prose text={cell.item.summary} />{" "}
                {"details" in cell.item && <Prose text={cell.item.details.advice ?? ""} />}
              </p>
              <Locations locations={cell.item.locations} />
            </div>
          ),
      )}
    </Fold>
  );
}
