// Signing in with OpenRouter. Every request for its origin is answered here, and none leaves the browser.
import { createHash } from "node:crypto";
import type { BrowserContext } from "@playwright/test";
import { type App, expect, test, TOTAL_TASK } from "../support/app";
import { event } from "../support/endpoint";

const KEY = "sk-or-v1-0123456789abcdef";

async function scriptOpenRouter(context: BrowserContext) {
  const script = { challenge: "", isRefusing: false, asked: [] as string[], keysSeen: [] as string[] };
  const headers = { "access-control-allow-origin": "*" };
  await context.route("https://openrouter.ai/**", async (route, request) => {
    const { pathname, searchParams } = new URL(request.url());
    script.asked.push(request.url());
    if (pathname === "/auth") {
      expect(searchParams.get("code_challenge_method")).toBe("S256");
      script.challenge = searchParams.get("code_challenge")!;
      const back = searchParams.get("callback_url");
      const body = `<a href="${back}?code=the-code">Authorize</a> <a href="${back}?error=access_denied">Deny</a>`;
      return route.fulfill({ contentType: "text/html", body });
    }
    if (pathname === "/api/v1/auth/keys") {
      const { code, code_verifier: verifier } = request.postDataJSON();
      const proof = createHash("sha256").update(verifier).digest("base64url");
      const isGood =
        !script.isRefusing && code === "the-code" && verifier.length >= 43 && proof === script.challenge;
      return route.fulfill({
        headers,
        status: isGood ? 200 : 403,
        json: isGood ? { key: KEY } : { error: "no" },
      });
    }
    script.keysSeen.push(request.headers().authorization);
    return route.fulfill({
      headers,
      contentType: "text/event-stream",
      body: event({ content: "See line 4." }, "stop"),
    });
  });
  return script;
}

async function signIn(app: App, answer = "Authorize") {
  await app.openModelDialog();
  await app.button("Sign in with OpenRouter").click();
  await app.page.getByRole("link", { name: answer }).click();
}

test("signing in gives a key, and keeps the draft and an edited link", async ({ app, page, context }) => {
  const script = await scriptOpenRouter(context);
  await app.visit();
  await app.paste("mine = 1");
  await app.open(TOTAL_TASK);
  await app.paste(`${TOTAL_TASK.code}# edited`);
  const address = page.url();
  await signIn(app);
  await expect(app.button("Model: openrouter/auto")).toBeVisible();
  await app.expectCode(`${TOTAL_TASK.code}# edited`);
  expect(page.url()).toBe(address);
  await app.button("Hint").click();
  await expect(app.modelPane()).toContainText("See line 4.");
  expect(script.keysSeen).toEqual([`Bearer ${KEY}`]);
  expect(script.asked.join()).not.toContain("v2%3D");
  expect(await page.evaluate(() => JSON.stringify(localStorage) + document.body.innerText)).not.toContain(
    KEY,
  );
  await app.button("Back to my draft").click();
  await app.expectCode("mine = 1");
});

test("a sign-in that is denied, refused or not ours changes nothing", async ({ app, page, context }) => {
  const script = await scriptOpenRouter(context);
  await app.visit("./?code=the-code");
  await expect(page.getByRole("alert")).toContainText("not started in this tab");
  expect(script.asked).toEqual([]);
  await app.paste("mine = 1");
  await signIn(app, "Deny");
  await expect(page.getByRole("alert")).toContainText("OpenRouter gave no code");
  script.isRefusing = true;
  await signIn(app);
  await expect(page.getByRole("alert")).toContainText("OpenRouter refused the code");
  await expect(app.button("Model: none")).toBeVisible();
  await app.expectCode("mine = 1");
});
