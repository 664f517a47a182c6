// Pictures to look at, not checks: `cargo xtask screenshots`.
import { test } from "../support/endpoint";
import { SIZES } from "../support/sizes";
import { TOURS } from "../support/tour";

test.describe.configure({ mode: "parallel" });

for (const [name, tour] of Object.entries(TOURS)) {
  for (const [size, viewport] of Object.entries(SIZES)) {
    test(`${name}, ${size}`, async ({ app, page, endpoint }) => {
      await page.setViewportSize(viewport);
      const look = async (state: string) => {
        for (const colorScheme of ["light", "dark"] as const) {
          await page.emulateMedia({ colorScheme });
          await page.screenshot({
            path: `screenshots/tour-${state.toLowerCase().replaceAll(" ", "-")}-${size}-${colorScheme}.png`,
          });
        }
      };
      await tour(app, look, endpoint);
    });
  }
}
