// Finds the author's files and lines in the stack of an error. `src/link/source_lines.rs` writes the table.

const TABLE_START = '\n//# sourceLines=';
const MOST_PLACES = 5;

/** The lines of the module that one source file became. */
interface Stretch {
  path: string;
  first: number;
  last: number;
  /** Each is a line and a column in the module, and the source's line from there on. None if the code is unchanged. */
  marks: [number, number, number][];
}

/** Places such as `scripts/total.ts:12`, innermost first. `address` is what the stack calls the module. */
export function placesIn(stack: string, address: string, code: string): string[] {
  const tableAt = code.lastIndexOf(TABLE_START);
  if (tableAt < 0) return [];
  const stretches: Stretch[] = JSON.parse(code.slice(tableAt + TABLE_START.length));

  const places = new Set<string>();
  for (const afterAddress of stack.split(`${address}:`).slice(1)) {
    const [line = 0, column = 0] = afterAddress.split(':', 2).map((digits) => Number.parseInt(digits, 10));
    const stretch = stretches.find(({ first, last }) => first <= line && line <= last);
    if (stretch) places.add(`${stretch.path}:${sourceLine(stretch, line, column)}`);
  }
  return [...places].slice(0, MOST_PLACES);
}

function sourceLine({ first, marks }: Stretch, line: number, column: number): number {
  const mark = marks.findLast(
    ([markLine, markColumn]) => markLine < line || (markLine === line && markColumn <= column),
  );
  return mark ? mark[2] : line - first + 1;
}
