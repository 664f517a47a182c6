import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { test as base } from "./app";
import { Server } from "./server";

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
  (status: number, message: string, headers = {}): Answer =>
  (response) => {
    response.writeHead(status, headers).end(JSON.stringify({ error: { message } }));
  };

export function finish(response: ServerResponse, text: string) {
  for (const content of text.match(/.{1,7}/gs) ?? []) response.write(event({ content }));
  response.end(`${event({}, "stop")}data: {"choices":[],"usage":{"total_tokens":400}}\n\ndata: [DONE]\n\n`);
}

function finishMessages(response: ServerResponse, text: string) {
  const send = (type: string, data: object) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  send("message_start", { message: { usage: { input_tokens: 300 } } });
  for (const piece of text.match(/.{1,7}/gs) ?? [])
    send("content_block_delta", { delta: { type: "text_delta", text: piece } });
  send("message_delta", { delta: { stop_reason: "end_turn" }, usage: { output_tokens: 100 } });
  send("message_stop", {});
  response.end();
}

function finishOllama(response: ServerResponse, content: string) {
  const lines = [
    { message: { content } },
    { done: true, done_reason: "stop", prompt_eval_count: 300, eval_count: 100 },
  ];
  response.end(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
}

const FINISHERS: Record<string, typeof finish> = {
  "/v1/messages": finishMessages,
  "/api/chat": finishOllama,
};

/** A server of every dialect on an origin of its own, which gives its answers in turn. */
export class Endpoint extends Server {
  answers: Answer[] = [];
  received: Received[] = [];
  allowsPages = true;
  /** Answers once `answers` has run out, from the request's body. */
  otherwise: (body: string) => Answer = () => refusal(400, "the script has run out");

  constructor() {
    super("/v1");
  }

  protected async answer(request: IncomingMessage, response: ServerResponse) {
    if (this.allowsPages) {
      response.setHeader("access-control-allow-origin", "*");
      response.setHeader(
        "access-control-allow-headers",
        request.headers["access-control-request-headers"] ?? "",
      );
      response.setHeader("access-control-expose-headers", "retry-after");
    }
    if (request.method === "GET" && request.url === "/v1/models") {
      return void response.end(
        JSON.stringify({ data: [{ id: "scripted", context_length: 4096 }, { id: "other" }] }),
      );
    }
    if (request.method !== "POST") return void response.writeHead(204).end();
    let body = "";
    for await (const chunk of request.setEncoding("utf8")) body += chunk;
    this.received.push({ url: request.url ?? "", headers: request.headers, body });
    const answer = this.answers.shift() ?? this.otherwise(body);
    response.setHeader("content-type", "text/event-stream");
    if (typeof answer === "string") (FINISHERS[request.url ?? ""] ?? finish)(response, answer);
    else await answer(response);
  }

  /** The text of each request's messages. */
  prompts = () =>
    this.received.map(({ body }) =>
      (JSON.parse(body).messages as { content: string }[]).map(({ content }) => content).join("\n"),
    );
}

export const test = base.extend<{ endpoint: Endpoint }>({
  endpoint: async ({ app }, use) => {
    const endpoint = await new Endpoint().start();
    await use(endpoint);
    await app.page.close();
    await endpoint.stop();
  },
});
