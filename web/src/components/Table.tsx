import { ArrowDown, ArrowUp } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { collator, formatCount, plural } from "../lib/format";
import { replaceParams, useParams } from "../lib/url";
import { ListFilter, useListFilter } from "./ListFilter";
import { Some } from "./Some";

interface Props<Row> {
  /** What a row is. */
  noun: string;
  rows: Row[];
  /** Each column's heading and cell. */
  columns: Record<string, (row: Row) => ReactNode>;
  /** The headings of the columns that hold numbers. */
  numeric?: string[];
  /** Shown under a row, across all columns. */
  detail?: (row: Row) => ReactNode;
}

interface Order {
  heading: string;
  descending: boolean;
}

interface Sorting {
  headings: string[];
  order: Order | undefined;
  onSort: (heading: string) => void;
}

export function Table<Row>(props: Props<Row> & { sorting?: Sorting }): ReactNode {
  const { noun, rows, columns, numeric = [], detail, sorting } = props;
  const entries = Object.entries(columns);
  const classOf = (heading: string) => (numeric.includes(heading) ? "number" : undefined);
  return (
    <Some items={rows} first={30} name={noun}>
      {(shown) => (
        <div className="card scroll-x" tabIndex={0} role="group" aria-label={`Each ${noun}`}>
          <table className="table">
            <thead>
              <tr>
                {entries.map(([heading]) => (
                  <Heading key={heading} text={heading} className={classOf(heading)} {...sorting} />
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map((row, position) => (
                <Fragment key={position}>
                  <tr>
                    {entries.map(([heading, cell]) => (
                      <td key={heading} className={classOf(heading)} data-heading={heading}>
                        {cell(row)}
                      </td>
                    ))}
                  </tr>
                  <Detail width={entries.length}>{detail?.(row)}</Detail>
                </Fragment>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </Some>
  );
}

function Heading(props: { text: string; className?: string } & Partial<Sorting>): ReactNode {
  const { text, className, headings, order, onSort } = props;
  if (!headings?.includes(text)) return <th className={className}>{text}</th>;
  const direction = order?.descending ? "descending" : "ascending";
  const isChosen = order?.heading === text;
  return (
    <th className={className} aria-sort={isChosen ? direction : undefined}>
      <button type="button" title="Sort by this" onClick={() => onSort?.(text)}>
        {text} {isChosen && (order.descending ? <ArrowDown /> : <ArrowUp />)}
      </button>
    </th>
  );
}

function Detail({ width, children }: { width: number; children: ReactNode }): ReactNode {
  if (!children) return null;
  return (
    <tr className="detail">
      <td colSpan={width}>{children}</td>
    </tr>
  );
}

/**
 * A view's main table. It sorts by the columns that have `values`, and filters by those that are
 * text. Both choices are in the address.
 */
export function SortableTable<Row>(
  props: Props<Row> & { values: Record<string, (row: Row) => string | number> },
): ReactNode {
  const { noun, rows, values, numeric = [] } = props;
  const params = useParams();
  const passes = useListFilter();
  const textOf = (row: Row) =>
    Object.values(values)
      .map((valueOf) => valueOf(row))
      .filter((value) => typeof value === "string")
      .join(" ");
  const shown = rows.filter((row) => passes(textOf(row)));
  const [heading, valueOf] = Object.entries(values).find(([it]) => it === params.get("sort")) ?? [];
  const order = heading ? { heading, descending: params.has("down") } : undefined;
  if (order && valueOf) {
    const sign = order.descending ? -1 : 1;
    shown.sort((one, other) => sign * compare(valueOf(one), valueOf(other)));
  }
  function onSort(chosen: string) {
    const descending = chosen === order?.heading ? !order.descending : numeric.includes(chosen);
    replaceParams({ sort: chosen, down: descending ? 1 : null });
  }
  return (
    <div className="stack tight">
      <div className="row">
        <ListFilter label={`Filter ${noun}s`} />
        <span className="muted small" aria-live="polite">
          {shown.length < rows.length && `${formatCount(shown.length)} of `}
          {plural(rows.length, noun)}
        </span>
      </div>
      <Table {...props} rows={shown} sorting={{ headings: Object.keys(values), order, onSort }} />
    </div>
  );
}

function compare(one: string | number, other: string | number): number {
  if (typeof one === "number" && typeof other === "number") return one - other;
  return collator.compare(String(one), String(other));
}
