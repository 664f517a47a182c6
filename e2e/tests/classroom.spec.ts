import { inflateSync } from "node:zlib";
import { App, expect, type Task } from "../support/app";
import { Classroom, LARGEST } from "../support/classroom";
import { fenced, test } from "../support/endpoint";
import { fixture } from "../support/formats";
import { Lab } from "../support/lab";
import { SIZES } from "../support/sizes";

const bundleIn = (link: string) =>
  inflateSync(Buffer.from(link.split("#v2=")[1] ?? "", "base64url")).toString();

test("a teacher sets an exercise, marks a zip, and opens one student's failure", async ({
  app,
  page,
  browser,
}) => {
  const room = new Classroom(app);
  await app.visit();
  await room.propose(LARGEST, "Return the largest number.");
  await room.field("Hidden: test 2").check();
  await room.field("Keep test 3").uncheck();
  const dropped = await room.field("Test 3").inputValue();
  await room.field("Test 1").fill("assert largest([-5, -2]) == -5");
  await app.button("Make the link").click();
  await expect(page.getByRole("alert")).toContainText("Your solution fails test 1:");
  await room.field("Test 1").fill("assert largest([-5, -2]) == -2");
  await page.reload();
  await app.button("Make the link").click();
  const link = await room.field("Link for students").inputValue();
  const exercise = JSON.parse(bundleIn(link));
  expect(exercise).toEqual({
    code: "def largest(xs):\n    pass\n",
    description: "Return the largest number.",
    help: "hints",
    tests: expect.stringMatching(/^assert largest\(\[-5, -2]\) == -2\nassert exec.* # hidden\n/),
  });
  expect(exercise.tests).not.toContain(dropped);

  await room.markZip();
  await expect(room.status()).toContainText("Passing every test: 1.");
  await expect(room.row("Иван Петров")).toContainText("A loop may never end");
  await expect(room.row("Tom Quiet")).toContainText("It is empty.");
  await expect(room.row("Sam Typo")).toContainText("not valid Python");
  const largestGroup = page.getByRole("list", { name: "By finding" }).getByRole("button").first();
  await largestGroup.click();
  await expect(page.getByRole("rowheader")).toHaveText(["Zoë Müller 101", "李明 102"]);
  const csv = (await app.download(app.button("Gradebook as CSV"))).text;
  const feedback = /^李明,.*,(http.*)$/m.exec(csv)?.[1] ?? "";
  expect(bundleIn(feedback)).not.toMatch(/Zoë|best = xs\[0]/);

  await room.row("李明").getByRole("button", { name: "test 1:" }).click();
  await app.settled();
  await app.expectCode(LARGEST.replace("xs[0]", "0"));
  await expect(page.getByText("gave 0, expected -2").first()).toBeVisible();
  await expect(page.getByText("From the class")).toBeVisible();
  await app.button("Lab").click();
  await expect(room.status()).toContainText("Marked 7 of 7");
  await expect(page.getByText("From the class")).toBeHidden();

  await page.reload();
  await expect(room.status()).toContainText("Marked 7 of 7 submissions. Passing every test: 1.", {
    timeout: 60_000,
  });

  await app.tab("Exercise");
  await room.field("Keep test 3").check();
  await app.tab("Class");
  await app.button("Mark again").click();
  await expect(room.row("Ada Byron")).toContainText(/12\sof\s12/);

  await app.button("Forget this class").click();
  await expect(page.getByText("What should you teach tomorrow?")).toBeVisible();

  const student = new App(await browser.newPage());
  await student.visit(link);
  await expect(student.panel("Tests").getByRole("button", { name: "A hidden test" })).toBeDisabled();
  await student.panel("Tests").locator(".cm-line").first().scrollIntoViewIfNeeded();
  await expect(student.panel("Tests")).toContainText("# Hidden by your teacher");
  await expect(student.panel("Tests")).not.toContainText("fromhex");
  await student.page.goto("about:blank");
  await student.visit(feedback);
  await expect(student.modelPane()).toContainText("Look at line 2");
  await expect(student.modelPane().getByRole("note")).toContainText("No model was asked.");
  await expect(student.modelPane()).not.toContainText(/replay/i);
  await student.page.close();
});

test("two tabs share one exercise, and a dropped file does not replace its solution unasked", async ({
  app,
  page,
  context,
}) => {
  const rooms = [new Classroom(app), new Classroom(new App(await context.newPage()))] as const;
  for (const room of rooms) {
    await room.app.visit();
    await room.app.button("Lab").click();
    await room.app.tab("Exercise");
  }
  await rooms[0].field("Your solution").fill(LARGEST);
  await expect(rooms[1].field("Your solution")).toHaveValue(LARGEST);
  await rooms[1].field("What students should write").fill("The largest.");
  await expect(rooms[0].field("What students should write")).toHaveValue("The largest.");
  const asked = page.waitForEvent("dialog").then((question) => question.dismiss());
  await app.openFile("other.py", Buffer.from("pass\n"));
  await asked;
  await expect(rooms[0].field("Your solution")).toHaveValue(LARGEST);
});

test("a student sees nothing of a hidden test but its verdict", async ({ app, page, endpoint }) => {
  const cases = [
    { stdin: "7771\n", expected: "7772\n", hidden: true, veiled: true },
    { stdin: "1\n", expected: "1\n" },
  ];
  const code = "n = int(input())\nprint(n)";
  // The teacher's own copy has the same tests, in full view.
  await app.open({ code, cases: cases.map((pair) => ({ ...pair, veiled: false })) } as Task);
  await expect(app.panel("Tests")).toContainText("7772");
  await app.open({ code, cases } as Task);
  await expect(app.panel("Tests").getByRole("button", { name: /A hidden test.*fails it/ })).toBeDisabled();
  await expect(app.cell("n")).toHaveText("1");
  await expect(await app.tab("Input")).toContainText("Input 1 and its output are hidden.");
  await app.tab("Compare");
  await expect(page.locator("body")).not.toContainText(/777[12]/);

  const lab = new Lab(app);
  endpoint.otherwise = () => fenced("n = int(input())\nprint(n + 0)\n");
  await app.chooseModel(endpoint.url);
  await lab.open();
  await lab.choose(["Plain"], { "Most rounds": 1 });
  await lab.run();
  await expect(page.getByRole("article", { name: "Plain" })).toContainText("A hidden test fails.");
  await expect(lab.results()).not.toContainText(/777[12]/);
});

test("the editor keeps ten lines between a long description, an error and the tests", async ({
  app,
  page,
}) => {
  await app.open({
    description: "Write a class Inventory that counts what is on its shelves. ".repeat(6),
    code: "class Inventory:\n    def __len__(self):\n        pass\n",
    tests: "assert len(Inventory()) == 0\n".repeat(14),
  });
  for (const size of [SIZES.laptop, SIZES.narrow]) {
    await page.setViewportSize(size);
    await expect(page.locator(".problem-strip .headline")).toBeInViewport({ ratio: 0.9 });
    await expect(app.panel("Tests").locator(".test-name").first()).toBeInViewport({ ratio: 0.9 });
    const editor = await page.locator(".code-area > .editor").boundingBox();
    const line = await app.editor().locator(".cm-line").first().boundingBox();
    expect(editor!.height / line!.height).toBeGreaterThanOrEqual(10);
  }
});

test("a stored class is marked again", async ({ app }) => {
  await app.visitWithStores(JSON.parse(fixture("browser-class-v1.json")));
  await app.button("Lab").click();
  await app.tab("Class");
  const room = new Classroom(app);
  await expect(room.status()).toContainText("Marked 3 of 3", { timeout: 60_000 });
  await expect(room.row("Zoë Müller")).toContainText(/101.*2\sof\s2/);
  await expect(room.row("Sam Slip")).toContainText(/1\sof\s2/);
  await expect(room.row("Tom Shut")).toContainText("It could not be unpacked.");
});

test("the starter code follows a new solution, and a pair of her own is kept and named if it fails", async ({
  app,
  page,
}) => {
  const room = new Classroom(app);
  await app.visit();
  await room.propose(LARGEST, "Double it.");
  await page.getByLabel("Your solution").fill("print(2 * int(input()))");
  await app.button("Add an input and its output").click();
  await page.getByPlaceholder("What is typed").fill("21");
  await page.getByPlaceholder("What it prints").fill("41");
  await app.button("Propose tests").click();
  await expect(page.getByLabel("Starter code")).toHaveValue("# Write your program here.\n");
  await app.button("Make the link").click();
  await expect(page.getByRole("alert")).toContainText("Your solution fails test 1:");
  await room.field("Output 1").fill("42");
  await app.button("Make the link").click();
  const { cases } = JSON.parse(bundleIn(await room.field("Link for students").inputValue()));
  expect(cases[0]).toMatchObject({ stdin: "21", expected: "42" });
  expect(cases.length).toBeGreaterThan(3);
});

test("starter code follows the solution of an exercise that has only the teacher's own tests", async ({
  app,
}) => {
  const room = new Classroom(app);
  await app.visit();
  await app.button("Lab").click();
  await app.tab("Exercise");
  for (const name of ["largest", "highest"]) {
    await room.field("Your solution").fill(LARGEST.replace("largest", name));
    await room.field("Tests of your own, if any").fill(`assert ${name}([1, 2]) == 2`);
    await app.button("Make the link").click();
    const link = await room.field("Link for students").inputValue();
    expect(JSON.parse(bundleIn(link)).code).toBe(`def ${name}(xs):\n    pass\n`);
  }
});
