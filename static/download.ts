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
