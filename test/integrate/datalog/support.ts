import { runDatalog } from '../../../src/integrate/datalog/datalog.js';

/** Tables from lists of rows, of which the first is the header. */
export function tablesOf(grids = {}) {
  return new Map(
    Object.entries(grids).map(([name, [header, ...rows]]) => [
      name,
      {
        columns: header.map((column) => ({ name: column })),
        records: rows.map((row) => Object.fromEntries(header.map((column, index) => [column, row[index]]))),
      },
    ]),
  );
}

export const program = (text) => ({ file: 'q.dl', text });

export function rowsOf(text, grids = {}, options = {}) {
  const { columns, records } = runDatalog(program(text), tablesOf(grids), options);
  return [...records].map((record) => columns.map(({ name }) => record[name]));
}
