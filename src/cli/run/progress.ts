import { formatCount } from "../../core/text.ts";

export interface Progress {
  advance(ended: number, notPassed: number): void;
  end(): void;
}

const WIDTH = 24;
const REDRAW_MS = 80;

/** A bar on standard error; where that is not a terminal, one line at the start. */
export function showProgress(name: string, total: number, noun = "trial"): Progress {
  const { stderr } = process;
  if (!stderr.isTTY) {
    stderr.write(`${name}: running ${formatCount(total, noun)}\n`);
    return { advance() {}, end() {} };
  }
  const counts = { ended: 0, notPassed: 0 };
  const renderBar = (): void => {
    const bar = "█".repeat(Math.floor((WIDTH * counts.ended) / total)).padEnd(WIDTH, "░");
    stderr.write(
      `\r${name} ${bar} ${counts.ended}/${total}${counts.notPassed ? `, ${counts.notPassed} not passed` : ""}\x1b[K`,
    );
  };
  const timer = setInterval(renderBar, REDRAW_MS).unref();
  renderBar();
  return {
    advance(ended, notPassed) {
      counts.ended += ended;
      counts.notPassed += notPassed;
    },
    end() {
      clearInterval(timer);
      stderr.write("\r\x1b[K");
    },
  };
}
