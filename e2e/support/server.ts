import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

/** An HTTP server on loopback. */
export abstract class Server {
  url = "";
  private readonly server = createServer((request, response) => void this.answer(request, response));

  constructor(private readonly path: string) {}

  protected abstract answer(request: IncomingMessage, response: ServerResponse): Promise<void>;

  async start(port = 0) {
    await new Promise<void>((resolve) => this.server.listen(port, "127.0.0.1", resolve));
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${this.path}`;
    return this;
  }

  async stop() {
    this.server.closeAllConnections();
    await new Promise((resolve) => this.server.close(resolve));
  }
}
