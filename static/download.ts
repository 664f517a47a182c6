/** A file of the site, or an error that says in the user's words why not. */
export async function download(file: string, cache?: RequestCache): Promise<Response> {
  const response = await fetch(new URL(file, import.meta.url), { cache }).catch(() => {
    throw new Error(navigator.onLine ? `the download of ${file} failed` : "you are offline");
  });
  if (response.ok) return response;
  throw new Error(`the host answered HTTP ${String(response.status)} for ${file}`, {
    cause: response.status,
  });
}

export interface PageDownload {
  module: Promise<WebAssembly.Module>;
  hasArrived: boolean;
}

export function compilePage(): PageDownload {
  const compile = async (): Promise<WebAssembly.Module> => {
    if (typeof WebAssembly === "undefined") throw new Error("this browser has WebAssembly turned off");
    const bytes = await (await download("app.wasm")).arrayBuffer();
    page.hasArrived = true;
    return WebAssembly.compile(bytes);
  };
  const page = { module: compile(), hasArrived: false };
  // Its failure is shown once main.ts has come.
  page.module.catch(() => undefined);
  return page;
}
