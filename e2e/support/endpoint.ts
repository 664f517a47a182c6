import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { test as base } from "./app";

export type Answer = string | ((response: ServerResponse) => void | Promise<void>);

export interface Received {
  url: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export const event = (delta: object, finish: string | null = null) =>
  `data: ${JSON.stringify({ choices: [{ delta, finish_reason: finish }] })}\n\n`;

export const fenced = (code: string) => "Here it is:\n```python\n" + code + "```\n";

export const verdict = (block: number, correct: boolean, explanation: string) =>
  JSON.stringify({ block: `BLOCK-${block}`, correct: correct ? "True" : "False", explanation }) + "\n";

export const refusal =
  (status: number, message: string): Answer =>
  (response) => {
    response.writeHead(status).end(JSON.stringify({ error: { message } }));
  };

export function finish(response: ServerResponse, text: string) {
  for (const content of text.match(/.{1,7}/gs) ?? []) response.write(event({ content }));
  response.end(`${event({}, "stop")}data: {"choices":[],"usage":{"total_tokens":400}}\n\ndata: [DONE]\n\n`);
}

/** A Chat Completions server on an origin of its own, which gives its answers in turn. */
export class Endpoint {
  answers: Answer[] = [];
  received: Received[] = [];
  allowsPages = true;

  private readonly server = createServer(async (request, response) => {
    if (this.allowsPages) {
      response.setHeader("access-control-allow-origin", "*");
      response.setHeader("access-control-allow-headers", "authorization, content-type");
    }
    if (request.method !== "POST") return void response.writeHead(204).end();
    let body = "";
    for await (const chunk of request.setEncoding("utf8")) body += chunk;
    this.received.push({ url: request.url ?? "", headers: request.headers, body });
    const answer = this.answers.shift() ?? refusal(500, "the script has run out");
    response.setHeader("content-type", "text/event-stream");
    if (typeof answer === "string") finish(response, answer);
    else await answer(response);
  });

  url = "";

  async start(port = 0) {
    await new Promise<void>((resolve) => this.server.listen(port, "127.0.0.1", resolve));
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1`;
    return this;
  }

  async stop() {
    this.server.closeAllConnections();
    await new Promise((resolve) => this.server.close(resolve));
  }
}

export const test = base.extend<{ endpoint: Endpoint }>({
  endpoint: async ({ app }, use) => {
    const endpoint = await new Endpoint().start();
    await use(endpoint);
    await app.page.close();
    await endpoint.stop();
  },
});
