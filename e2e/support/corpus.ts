import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Task } from "./app";

export const CORPUS = process.env.BLOCKWISE_CORPUS;

/** The buggy programs, each with all its tests. */
export const humanEvalFix = (): (Task & { id: string })[] =>
  readFileSync(join(CORPUS ?? "", "humanevalfix.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .map((task) => ({ id: task.task_id, code: task.declaration + task.buggy_solution, tests: task.test }));
