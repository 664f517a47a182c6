import { type App, expect, test, TOTAL_TASK } from "../support/app";
import { PROGRAMS } from "../support/programs";

const arrows = (app: App) =>
  app
    .variables()
    .locator(".arrow")
    .evaluateAll((all) =>
      all.map((arrow) => `${arrow.getAttribute("data-from")} > ${arrow.getAttribute("data-to")}`).sort(),
    );

async function hover(app: App, line: number, text: string) {
  await app.page.mouse.move(0, 0);
  const point = await app
    .editor()
    .locator(".cm-line")
    .nth(line - 1)
    .evaluate((element, text) => {
      let offset = element.textContent.indexOf(text);
      const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      while (offset >= walker.nextNode()!.nodeValue!.length) offset -= walker.currentNode.nodeValue!.length;
      const range = new Range();
      range.setStart(walker.currentNode, offset);
      range.setEnd(walker.currentNode, offset + 1);
      const { x, y, width, height } = range.getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    }, text);
  await app.page.mouse.move(point[0], point[1], { steps: 3 });
  return app.page.getByRole("tooltip").locator("> *");
}

test("a list is cells, with its index variables under theirs and its changes marked", async ({ app }) => {
  await app.open(PROGRAMS.search);
  await app.runTo(8);
  const pointedAt = async (name: string) => {
    const { x } = (await app.variables().getByText(`↑${name}`).boundingBox())!;
    const cells = await app.variables().locator("[data-place^='xs[']").all();
    const boxes = await Promise.all(cells.map((cell) => cell.boundingBox()));
    return boxes.findIndex((box) => box!.x <= x && x < box!.x + box!.width);
  };
  expect([await pointedAt("lo"), await pointedAt("mid"), await pointedAt("hi")]).toEqual([4, 3, 6]);
  await app.open({ ...PROGRAMS.bubble, draw: { xs: "plain" } });
  await app.runTo(6);
  await expect(app.variables().locator(".cell.changed")).toHaveText(["1", "5"]);
  await expect(app.variables().locator(".object .cell.centred")).toHaveCount(4);
});

test("a list of lists is a grid, unless its rows are one list", async ({ app }) => {
  await app.open({
    code: "grid = [[0, 0], [0, 0]]\nsame = [[0, 0]] * 2\nrow = grid[1]\nrow[0] = same[0][1] = 7\n",
  });
  await expect(app.variables().locator("[data-name='grid'] .cell")).toHaveText(["0", "0", "7", "0"]);
  expect(await arrows(app)).toEqual([
    "grid > grid",
    "row > grid",
    "same > same",
    "same[0] > same[0]",
    "same[1] > same[0]",
  ]);
});

test("as plain boxes, a cycle and a tree are arrows between objects", async ({ app }) => {
  await app.open({ ...PROGRAMS.cycle, draw: { Link: "plain" } });
  await app.runTo(8);
  expect(await arrows(app)).toEqual([
    "fast > head.next.next",
    "head > head",
    "head.next > head.next",
    "head.next.next > head.next.next",
    "head.next.next.next > head.next",
    "slow > head.next",
  ]);
  await app.open({ ...PROGRAMS.tree, draw: { Node: "plain" } });
  await expect(app.cell("tree.left.left.value")).toHaveText("4");
});

test("large values fold, and open to any element", async ({ app, page }) => {
  await app.open({
    code: "xs = list(range(0, 300000, 3))\nchain = None\nfor n in range(40):\n    chain = {'n': n, 'rest': chain}\n",
  });
  await expect(app.variables().locator("[data-place^='xs[']")).toHaveCount(12);
  await app.variables().locator("[data-name='xs'] .more").click();
  await expect(app.cell("xs[12]")).toHaveText("36");
  await page.getByLabel("Index in xs").fill("77777");
  await expect(app.cell("xs[77777]")).toHaveText("233331");
  const links = app.variables().locator("[data-name^='chain']");
  await expect(links).toHaveCount(31);
  await links.last().locator(".more").click();
  await expect(links).toHaveCount(40);
});

test("hovering gives the values inside the current line", async ({ app }) => {
  await app.open({ code: "s = '🐍'\nxs = [4, 9]\nif s and xs.pop() < 5 and xs[7]:\n    pass\n" });
  await app.runTo(3);
  await expect(await hover(app, 3, "<")).toHaveText([
    "xs.pop()",
    "9",
    "xs.pop() < 5",
    "False",
    "s and xs.pop() < 5 and xs[7]",
    "False",
  ]);
  await expect(await hover(app, 3, "xs.pop")).toContainText(["xs", "[4, 9]"]);
  await expect(await hover(app, 3, "[7]")).toContainText(["xs[7]", "not worked out"]);
  await expect(await hover(app, 2, "xs")).toHaveText(["xs", "[4]"]);
});

test("a typed expression follows the cursor, and disturbs nothing", async ({ app, page }) => {
  await app.open(TOTAL_TASK);
  await app.runTo(4);
  for (const expression of ["xs.append(7) or xs", "[t * n for n in xs]", "1 / (x - 3)", "x = 1"]) {
    await page.getByLabel("Expression", { exact: true }).fill(expression);
    await page.keyboard.press("Enter");
  }
  const results = app.variables().locator("output");
  await expect(results).toHaveText(["[2, 3, 7]", "[4, 6]", "-1.0", /not an expression/]);
  await app.button("Next step").click();
  await expect(results).toHaveText(["[2, 3, 7]", "[4, 6]", /ZeroDivisionError/, /not an expression/]);
  await expect(app.variables().locator("[data-place^='xs[']")).toHaveText(["2", "3"]);
});

test("a long log arrives whole, even if the worker sends it on at every chance", async ({ app, context }) => {
  await context.route("**/worker.js", async (route) => {
    const response = await route.fetch();
    const body = `{ let now = 0; performance.now = () => (now += 41); }${await response.text()}`;
    await route.fulfill({ response, body });
  });
  await app.visit();
  await app.setLimit("Seconds", 120);
  const code = "for n in range(12):\n    xs = list(range(10**6 + n, 10**6 + 100_000))\nprint(xs[-1])\n";
  expect(await app.api({ code })).toMatchObject({ stdout: "1099999\n", exception: null, limit: null });
});
