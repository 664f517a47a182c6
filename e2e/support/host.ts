import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { test as base } from "./endpoint";

export const DIST = fileURLToPath(new URL("../../dist", import.meta.url));
const FOLDER = "/some/folder/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** A plain static host, which keeps the site in a folder and lets browsers cache it as GitHub Pages does. */
export class Host {
  site = DIST;
  /** Other pages, by their paths. */
  pages: Record<string, string> = {};
  isDown = false;
  requested: string[] = [];
  url = "";

  private readonly server = createServer(async (request, response) => {
    if (this.isDown) return void request.socket.destroy();
    const path = new URL(request.url!, "http://host").pathname;
    const file = path.slice(FOLDER.length) || "index.html";
    this.requested.push(file);
    const page = this.pages[path];
    const body = page ?? (await readFile(join(this.site, file)).catch(() => undefined));
    const type = page ? "text/html" : (TYPES[extname(file)] ?? "application/octet-stream");
    if (body) response.writeHead(200, { "content-type": type, "cache-control": "max-age=600" }).end(body);
    else response.writeHead(404).end();
  });

  async start() {
    await new Promise<void>((resolve) => this.server.listen(0, "127.0.0.1", resolve));
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${FOLDER}`;
    return this;
  }

  async stop() {
    this.server.closeAllConnections();
    await new Promise((resolve) => this.server.close(resolve));
  }
}

export const test = base.extend<{ host: Host }>({
  host: async ({ app }, use) => {
    const host = await new Host().start();
    await use(host);
    await app.page.close();
    await host.stop();
  },
});
