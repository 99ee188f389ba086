// The HTTP API, as docs/http.md describes it.

export class Unpaired extends Error {}

/**
 * @param {string} path
 * @param {{method?: string, body?: object, signal?: AbortSignal}} options
 */
export async function request(path, { method, body, signal } = {}) {
  const isJson = body && !(body instanceof Blob);
  const response = await fetch(`api/${path}`, {
    method: method ?? (body ? "POST" : "GET"),
    headers: { authorization: `Bearer ${localStorage.token}`, ...(isJson && { "content-type": "application/json" }) },
    body: isJson ? JSON.stringify(body) : body,
    signal,
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw response.status === 401 ? new Unpaired(error) : new Error(error);
}

/** @param {Parameters<typeof request>} call */
export async function json(...call) {
  return (await request(...call)).json();
}

/** @param {string} button @param {number} [id] @returns {Promise<string>} */
export async function press(button, id) {
  return (await json("press", { body: { button, id } })).reply;
}

/** Each server-sent event, as its name and its data. `EventSource` cannot send a token.
 * @param {Parameters<typeof request>} call
 * @returns {AsyncGenerator<[string, any]>} */
export async function* events(...call) {
  const reader = (await request(...call)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; (chunk = (await reader?.read())?.value) !== undefined; ) {
    const blocks = (rest + chunk).split("\n\n");
    rest = blocks.pop() ?? "";
    for (const block of blocks) {
      const [name, data] = block.split("\n").map((line) => line.slice(line.indexOf(" ") + 1));
      yield [name, JSON.parse(data)];
    }
  }
}

/** Takes a turn, and returns its reply. @param {string} text */
export async function chat(text) {
  for await (const [name, data] of events("chat", { body: { text } })) {
    if (name === "reply") return /** @type {string} */ (data.text);
  }
  throw new Error("the connection was lost before the reply");
}

/** Trades the code in the address for a token, unless this browser has one that works. */
export async function pair() {
  const code = new URLSearchParams(location.hash.slice(1)).get("pair");
  if (!code) return;
  history.replaceState(null, "", location.pathname);
  if (localStorage.token && (await request("health").catch(() => null))) return;
  const [browser = "Browser"] = /Firefox|Chrome|Safari/.exec(navigator.userAgent) ?? [];
  const [system = "Linux"] = /Android|iPhone|iPad|Windows|Mac/.exec(navigator.userAgent) ?? [];
  localStorage.token = (await json("pair", { body: { code, name: `${browser} on ${system}` } })).token;
}
