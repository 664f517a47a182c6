import { readFileSync } from "node:fs";
import { deflateSync, inflateSync } from "node:zlib";

export const fixture = (name: string) =>
  readFileSync(new URL(`../../engine/sharing/tests/fixtures/${name}`, import.meta.url), "utf8").trim();

/** In version 1. Written from docs/links.md, and not with the page's own code. */
export const fragmentOf = (bundle: object) =>
  `#v1=${deflateSync(JSON.stringify(bundle)).toString("base64url")}`;

export const unpacked = (link: string) =>
  inflateSync(Buffer.from(link.match(/#v2=([\w-]+)/)![1], "base64url")).toString();
