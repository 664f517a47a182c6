// Pictures to look at, not checks: `cargo xtask screenshots`.
import { type App, expect, type Task, test } from "../support/app";
import { PROGRAMS } from "../support/programs";
import { SIZES } from "../support/sizes";

const VIEWS = ["Blocks", "Graph", "Table", "Calls", "Why", "Compare"];
/** The line to stop at in each program, and how often. */
const STOPS = {
  search: [8, 2],
  bubble: [6, 2],
  tree: [7, 3],
  grid: [5, 5],
  cycle: [8, 1],
  generator: [10, 2],
  finally: [8, 1],
};

async function openAt(app: App, task: Task, [line, times]: number[]) {
  await app.openAsDraft(task);
  await app.toggleBreakpoint(line);
  await app.page.keyboard.press("Home");
  for (let time = 0; time < times; time += 1) await app.page.keyboard.press("n");
}

test("the README's picture", async ({ app, page }) => {
  await page.setViewportSize({ width: 1440, height: 960 });
  await openAt(app, PROGRAMS.search, STOPS.search);
  await expect((await app.tab("Graph")).locator(".node.current")).toBeVisible();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: "../docs/page.png" });
});

for (const [name, task] of Object.entries(PROGRAMS)) {
  test(`every view of ${name}`, async ({ app, page }) => {
    await openAt(app, task, STOPS[name as keyof typeof STOPS]);
    for (const view of VIEWS) {
      for (const [size, viewport] of Object.entries(SIZES)) {
        await page.setViewportSize(viewport);
        if (viewport.width <= SIZES.tablet.width) await page.getByRole("tab", { name: "Trace" }).click();
        await expect(await app.tab(view)).toBeVisible();
        await app.settled();
        for (const colorScheme of ["light", "dark"] as const) {
          await page.emulateMedia({ colorScheme });
          await page.screenshot({
            path: `screenshots/${name}-${view.toLowerCase()}-${size}-${colorScheme}.png`,
          });
        }
      }
    }
  });
}
