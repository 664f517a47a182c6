// A turtle's drawing on the timeline, and a game that replays.
import { readFile } from "node:fs/promises";
import { App, expect, test } from "../support/app";
import { TURTLE_GAME } from "../support/programs";

const drawing = (app: App) => app.page.getByRole("img", { name: "A drawing of" });

/** The colour at shares of the canvas's width and height. */
const colourAt = (app: App, across: number, down: number) =>
  drawing(app).evaluate(
    (canvas: HTMLCanvasElement, [x, y]) =>
      canvas
        .getContext("2d")!
        .getImageData(x * canvas.width, y * canvas.height, 1, 1)
        .data.join(),
    [across, down],
  );

test("a drawing follows the timeline, leads back to its steps, and is saved", async ({ app, page }) => {
  await app.open({
    code: "import turtle as t\nt.hideturtle(); t.pensize(30); t.color('red')\nt.forward(100)\nt.color('blue')\nt.back(10)\nt.done()\n",
  });
  await expect(drawing(app)).toHaveAccessibleName("A drawing of 2 strokes.");
  expect(await colourAt(app, 0.5, 0.5)).toBe("255,0,0,255");
  const svg = await app.download(app.button("Save as SVG"));
  expect(svg.text).toContain('stroke="#0000ff"');
  const [png] = await Promise.all([page.waitForEvent("download"), app.button("Save as PNG").click()]);
  expect((await readFile(await png.path())).subarray(1, 4).toString()).toBe("PNG");
  await drawing(app).click();
  await expect(app.currentLine()).toHaveText("t.forward(100)");
  await expect(drawing(app)).toHaveAccessibleName("A drawing of 1 stroke.");
  await page.keyboard.press("ArrowLeft");
  await expect(drawing(app)).toHaveAccessibleName("A drawing of 0 strokes.");
  expect(await colourAt(app, 0.5, 0.5)).toBe("255,255,255,255");
  await page.evaluate(() => void (HTMLCanvasElement.prototype.toBlob = (give) => give(null)));
  await app.button("Save as PNG").click();
  await expect(page.getByText("The browser would not save the file.")).toBeVisible();
});

test("a large drawing is the same whichever way the timeline came to it", async ({ app }) => {
  await app.open({
    code: "import turtle as t\nt.tracer(0)\nfor n in range(2500):\n    t.forward(n / 9)\n    t.left(91)\n",
  });
  const picture = async (step: number) => {
    await app.timeline().fill(String(step));
    await expect(drawing(app)).toHaveAccessibleName(new RegExp(`of ${(step / 3 - 1).toLocaleString("en")} `));
    return drawing(app).evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  };
  const [coming, small, going] = [await picture(6603), await picture(303), await picture(6603)];
  expect([going === coming, small === coming]).toEqual([true, false]);
});

test("a game's keys and clicks are kept, and its link replays them", async ({ app, page, browser }) => {
  await app.open(TURTLE_GAME);
  await app.button("New game").click();
  const says = (words: string) => new RegExp(`It says “${words}”`);
  await expect(drawing(app)).toHaveAccessibleName(says("Ticking"));
  await page.keyboard.press("ArrowUp");
  await expect(drawing(app)).toHaveAccessibleName(/A turtle is at \(0, 20\)/);
  await app.button("Up").click();
  await expect(drawing(app)).toHaveAccessibleName(/A turtle is at \(0, 40\)/);
  await drawing(app).click();
  await expect(drawing(app)).toHaveAccessibleName(says("Clicked"));
  await app.button("Hold").click();
  const other = new App(await browser.newPage());
  await other.visit(await app.share());
  await expect(drawing(other)).toHaveAccessibleName(/It says “Clicked”. A turtle is at \(0, 40\)/);
  await other.page.close();
});
