import { expect, test } from "../support/app";

const CLEAN = "def greet(name):\n    return 'héllo ' + name\nprint(greet('Zoë'))\n";

test.beforeEach(async ({ app }) => {
  await app.open({ code: "" });
});

test("line ends, a byte-order mark, indentation and fences make no difference", async ({ app }) => {
  const clean = await app.api({ code: CLEAN, statements: 9 });
  const indented = CLEAN.replace(/^(?=.)/gm, "    ");
  for (const code of [
    CLEAN.replaceAll("\n", "\r\n"),
    `\ufeff${CLEAN}`,
    indented,
    "Try this:\n```python\n" + CLEAN + "```\n",
  ]) {
    expect(await app.api({ code, statements: 9 })).toEqual(clean);
    await app.paste(code);
    await app.expectCode(CLEAN);
  }
});

test("files open by button, in UTF-8 or marked UTF-16, and others are refused", async ({ app, page }) => {
  const coding = "# -*- coding: latin-1 -*-\n";
  const files: [Buffer, string][] = [
    [Buffer.from(`\ufeff${CLEAN.replaceAll("\n", "\r\n")}`, "utf16le"), CLEAN],
    [Buffer.from(coding + CLEAN), coding + CLEAN],
    [Buffer.from(`\ufeff${CLEAN}`), CLEAN],
  ];
  for (const [buffer, code] of files) {
    const chooser = page.waitForEvent("filechooser");
    await app.button("Open").click();
    await (await chooser).setFiles({ name: "greet.py", mimeType: "text/x-python", buffer });
    await app.expectCode(code);
    await expect(app.panel("Output")).toHaveText("héllo Zoë");
  }
  await page
    .locator("header input[type=file]")
    .setInputFiles({ name: "old.py", mimeType: "text/x-python", buffer: Buffer.from("'é'", "latin1") });
  await expect(page.getByRole("alert")).toContainText(
    "old.py was not opened: it is not text in UTF-8. If it is text, save it as UTF-8.",
  );
  await app.expectCode(CLEAN);
});

test("dropped files become the program, its tests, its modules and its data", async ({ app, page }) => {
  const files = {
    "units.py": "FACTOR = 2\n",
    "app.py": "import units\ndef scaled():\n    return units.FACTOR * int(open('n.txt').read())\n",
    "test_app.py": "from app import scaled\ndef test_scaled():\n    assert scaled() == 42\n",
    "n.txt": "21\n",
  };
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await app.editor().dispatchEvent("drop", { dataTransfer });
  await expect(app.fileTabs()).toHaveText(["app.py", "units.py", "test_app.py", "n.txt"]);
  await expect(page.getByText("1 of 1 pass")).toBeVisible();
  await app.chooseFile("n.txt");
  await app.paste("20");
  await app.run();
  await expect(app.panel("Blocks")).toContainText("scaled() gave 40, expected 42");
});

test("slips are named, and one click mends each", async ({ app, page }) => {
  const slips = [
    ["print(“it’s”)", "Curly quotes", "Straighten the quotes", "it’s"],
    ["if 1:\n\u00a0\u00a0print('a\u00a0b'.split(' '))", "Non-breaking", "Use plain spaces", "['a\\xa0b']"],
    [">>> for i in (1, 2):\n...     print(i)\n...\n1\n2", ">>> prompts", "Remove the prompts", "1 2"],
    ["if 1:\n    x = '\t'\n\tprint(ord(x))", "Tabs mixed", "Indent with spaces", "9"],
    ["print 'print x', 2", "Python 2 print", "Add the parentheses", "print x 2"],
  ];
  for (const [code, name, remedy, output] of slips) {
    await app.paste(code);
    await app.run();
    await expect(page.getByRole("alert")).toContainText(name);
    await app.button(remedy).click();
    await expect(app.panel("Output")).toHaveText(output);
  }
});

test("an error is explained, and marked in the right place after emoji and CJK", async ({ app, page }) => {
  await app.open({ code: "s = '🐍🐍日本'\nt = '🐍語' + s[9] + s\n" });
  await expect(page.getByRole("alert")).toContainText("Line 2: IndexError: string index out of range");
  await expect(page.getByRole("alert")).toContainText("There is no item at this position");
  await expect(app.editor().locator(".error-mark")).toHaveText("s[9]");
  await expect(app.currentLine()).toContainText("t =");
});
