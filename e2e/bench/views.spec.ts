// How long each view takes to open and to jump: `cargo xtask bench views`. It reports, and asserts only that it measured what it says.
import { expect, test } from "../support/app";
import { FIBONACCI, PROGRAMS } from "../support/programs";

const VIEWS = ["Graph", "Table", "Calls", "Why", "Compare", "Blocks"];
const JUMPS = 15;

/** Each has a second test to compare with, and a size for each number of steps. */
const LOADS = {
  "bubble sort": (size: number) => ({
    code: PROGRAMS.bubble.code,
    tests: `assert bubble(list(range(${size}, 0, -1))) == []\nassert bubble([n * 7 % ${size} for n in range(${size})])\n`,
  }),
  recursion: (size: number) => ({
    code: FIBONACCI,
    tests: `assert fib(${size}) == 0\nassert fib(${size - 1})\n`,
  }),
};
const CASES = [
  ["bubble sort", 258, 1e5],
  ["bubble sort", 817, 1e6],
  ["recursion", 20, 1e5],
  ["recursion", 25, 1e6],
] as const;

for (const [name, size, steps] of CASES) {
  test(`${name}, ${steps} steps`, async ({ app, page }) => {
    test.setTimeout(600_000);
    await app.visit();
    await app.setLimit("Recorded steps", 1_100_000);
    // The page builds its indexes in pieces just after a run. They are timed apart from the views.
    const indexing = page.evaluate(async () => {
      const pause = () => new Promise((resolve) => setTimeout(resolve, 5));
      const slider = document.querySelector<HTMLInputElement>("input[type=range]")!;
      while (Number(slider.max) < 1000 || document.querySelector(".trace-views .working")) await pause();
      const pieces: number[] = [];
      for (let last = performance.now(), quiet = 0; quiet < 300;) {
        await pause();
        const gap = performance.now() - last;
        [last, quiet] = [last + gap, gap > 20 ? 0 : quiet + gap];
        if (gap > 20) pieces.push(Math.round(gap));
      }
      return pieces;
    });
    await app.open(LOADS[name](size));
    const recorded = Number(await app.timeline().getAttribute("max")) + 1;
    expect(Math.abs(recorded / steps - 1)).toBeLessThan(0.15);
    const busy = await indexing;
    const rows = await page.evaluate(
      async ([views, jumps]) => {
        const paint = () => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
        // From the event to the end of the layout and paint of the first frame that has the result in it.
        const time = async (act: () => void, isDone = (): unknown => true) => {
          await new Promise(requestAnimationFrame);
          const start = performance.now();
          act();
          await new Promise((painted) => setTimeout(painted));
          while (!isDone()) await paint();
          return performance.now() - start;
        };
        const slider = document.querySelector<HTMLInputElement>("input[type=range]")!;
        const rows = [];
        for (const view of views) {
          const tab = document.getElementById(`tab-${view.toLowerCase()}`)!;
          const isFilled = () =>
            document.querySelector(
              ".trace-views [role=tabpanel]:not([hidden]) :is([role=listitem], .node, li, .empty:not(:has(.working)))",
            );
          const open = await time(() => tab.click(), isFilled);
          const times = [];
          for (let jump = 1; jump <= jumps; jump += 1) {
            slider.value = String(Math.round(((jump * 0.618034) % 1) * Number(slider.max)));
            times.push(await time(() => slider.dispatchEvent(new Event("input", { bubbles: true }))));
          }
          times.sort((a, b) => a - b);
          rows.push({
            view,
            open,
            "median jump": times[jumps >> 1],
            "slowest jump": times[jumps - 1],
          });
        }
        return rows;
      },
      [VIEWS, JUMPS] as const,
    );
    console.log(
      `${name}: ${recorded.toLocaleString("en")} steps, in ms. Busy after the run: ${busy.join(", ")}`,
    );
    console.table(
      Object.fromEntries(
        rows.map(({ view, ...times }) => [
          view,
          Object.fromEntries(Object.entries(times).map(([key, ms]) => [key, Math.round(ms)])),
        ]),
      ),
    );
  });
}
