export const printRow = (...cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);

export function printHeader(...cells: string[]): void {
  printRow(...cells);
  printRow(...cells.map(() => "---"));
}
