import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Card } from "./layout";
import { Empty, ErrorNotice, Loading } from "./states";
import { RowActions, Table, Td, Th } from "./table";

interface Column<T> {
  title: string;
  cell: (item: T) => ReactNode;
  numeric?: boolean;
}

interface ListCardProps<T> {
  label: string;
  query: UseQueryResult<{ items: T[] }>;
  keyOf: (item: T) => string;
  columns: Column<T>[];
  actions?: (item: T) => ReactNode;
  empty: { title: string; hint?: string };
}

/** A short list from the API as a table, with its loading, failed and empty states. */
export function ListCard<T>({ label, query, keyOf, columns, actions, empty }: ListCardProps<T>) {
  const { data, error, refetch } = query;
  if (error) return <ErrorNotice error={error} onRetry={refetch} />;
  return (
    <Card>
      {!data ? (
        <Loading label="Loading" rows={2} />
      ) : data.items.length === 0 ? (
        <Empty title={empty.title}>{empty.hint}</Empty>
      ) : (
        <Table label={label}>
          <thead>
            <tr>
              {columns.map(({ title, numeric }) => (
                <Th key={title} numeric={numeric}>
                  {title}
                </Th>
              ))}
              {actions && (
                <Th>
                  <span className="sr-only">Actions</span>
                </Th>
              )}
            </tr>
          </thead>
          <tbody>
            {data.items.map((item) => (
              <tr key={keyOf(item)}>
                {columns.map(({ title, cell, numeric }) => (
                  <Td key={title} numeric={numeric} className="max-w-md break-words">
                    {cell(item)}
                  </Td>
                ))}
                {actions && <RowActions>{actions(item)}</RowActions>}
              </tr>
            ))}
          </tbody>
        </Table>
      )}
    </Card>
  );
}
