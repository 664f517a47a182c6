// Every reply here is model-written.
import { expect, FIXED, TOTAL_TASK } from "../support/app";
import { event, fenced, refusal, test } from "../support/endpoint";

test.use({ locale: "pt-BR" });

test.beforeEach(async ({ app, endpoint }) => {
  await app.open(TOTAL_TASK);
  await app.chooseModel(endpoint.url);
});

test("an explanation is for the reader, and is checked", async ({ app, page, endpoint }) => {
  endpoint.answers = ["O valor é **errado**: [step 11: t = 4].", "O valor é [step 11: t = 3].", "So."];
  await app.button("Explain").click();
  await app.button("This error").click();
  const checked = app.modelPane().getByRole("group", { name: "Values checked" });
  await expect(checked).toContainText(["Contradicted", "Confirmed"]);
  await expect(app.modelPane().getByRole("strong")).toHaveText("errado");
  expect(endpoint.prompts()[0]).toMatch(/a beginner.*Write in Portuguese/);

  await app.button("Explain").click();
  await page.getByLabel("Expert").check();
  await page.getByLabel("Language").fill("Welsh");
  await app.button("This block").click();
  await expect(app.modelPane().getByRole("article", { name: "The block at step 7" })).toContainText("So.");
  await expect(app.modelPane().getByText("none of this was checked")).toHaveCount(1);
  expect(endpoint.prompts()[2]).toMatch(/an experienced programmer.*Write in Welsh/);
});

test("a question knows the current step and what was said", async ({ app, page, endpoint }) => {
  endpoint.answers = ["It keeps only the last, see step 9.", "Because of the equals sign."];
  const box = page.getByRole("textbox", { name: "Ask about this step" });
  await box.fill("What does <b>it</b> do?");
  await box.press("Enter");
  await app.modelPane().getByRole("paragraph").getByRole("button", { name: "step 9" }).click();
  await expect(app.currentLine()).toHaveText("t = x");
  await box.fill("Why?");
  await app.button("Ask").click();
  await expect(app.modelPane().getByRole("article")).toContainText([
    "What does <b>it</b> do?",
    "equals sign",
  ]);
  expect(endpoint.prompts()[1]).toMatch(/keeps only the last.*at step 9, on line 4: `t = x`.*t = 2.*Why\?$/s);
});

test("three hints show no fixed code anywhere, and an edit starts them again", async ({ app, endpoint }) => {
  endpoint.answers = [
    "Look at line 4.",
    "It forgets.",
    `<think>t += x</think>Write \`t += x\` there.\n${fenced(FIXED)}`,
  ];
  for (const name of ["Hint", "Hint 2: why", "Hint 3: what"]) await app.button(name).click();
  await expect(app.modelPane().getByRole("article").last()).toContainText("Write … there.");
  await expect(app.button("No more hints")).toBeDisabled();
  expect(await app.modelPane().textContent()).not.toContain("+=");
  await app.paste(TOTAL_TASK.code.replace("t = x", "t -= x"));
  await app.run();
  await expect(app.button("Hint")).toBeEnabled();
});

test("a model's Markdown brings no HTML, image or link", async ({ app, page, endpoint }) => {
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  const picture = `${endpoint.url}/picture.png`;
  endpoint.answers = [
    `- <img src="${picture}"> ![a](${picture}) [b](javascript:alert(1))\n\n<script>alert(1)</script>`,
  ];
  await app.button("Explain").click();
  await app.button("The whole run").click();
  await expect(app.modelPane().locator(".remark")).toContainText("<script>alert(1)</script>");
  await expect(app.modelPane().getByRole("listitem")).toContainText(
    `<img src="${picture}"> a b (javascript:alert(1))`,
  );
  await expect(app.modelPane().locator("img, a, script")).toHaveCount(0);
  expect(requested).not.toContain(picture);
});

test("a failed call is made again, Stop ends one, and the repair stays", async ({ app, endpoint }) => {
  await app.button("Repair").click();
  await expect(app.button("Apply")).toBeVisible();
  endpoint.answers = [
    refusal(401, "Bad key"),
    (response) => void response.write(event({ content: "Look at" })),
  ];
  await app.button("Hint").click();
  await app.button("Try again").click();
  await expect(app.modelPane().locator(".remark")).toHaveText("Look at");
  await app.button("Stop").click();
  await expect(app.modelPane()).toContainText("Stopped.");
  await expect(app.button("Hint")).toBeEnabled();
  await expect(app.button("Apply")).toBeVisible();
});
