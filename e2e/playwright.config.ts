import { defineConfig } from "@playwright/test";

const PORT = 8731;

export default defineConfig({
  projects: [
    { name: "tests", testDir: "tests" },
    { name: "bench", testDir: "bench", workers: 1 },
    { name: "pictures", testDir: "pictures" },
  ],
  // Time-outs here only catch hangs. Nothing is asserted about speed.
  timeout: 120_000,
  expect: { timeout: 40_000 },
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    baseURL: `http://127.0.0.1:${PORT}/`,
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    // Each test has a fresh profile, which would copy the whole site. offline.spec.ts allows it.
    serviceWorkers: "block",
    launchOptions: { executablePath: process.env.CHROMIUM },
  },
  webServer: {
    command: `cargo xtask serve --no-build --port ${PORT}`,
    cwd: "..",
    port: PORT,
    timeout: 600_000,
  },
});
