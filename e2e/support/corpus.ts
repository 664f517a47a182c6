import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { Task } from "./app";

export const CORPUS = process.env.BLOCKWISE_CORPUS;

export function rowsOf<Row>(file: string): Row[] {
  const bytes = readFileSync(join(CORPUS ?? "", file));
  const text = (file.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString();
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as Row);
}

/** The buggy programs, each with all its tests. */
export const humanEvalFix = (): (Task & { id: string })[] =>
  rowsOf<Record<string, string>>("humanevalfix.jsonl").map((task) => ({
    id: task.task_id,
    code: task.declaration + task.buggy_solution,
    tests: task.test,
  }));
