// Calls the server's routes. A failure becomes an error whose message says what to do.

export class Failure extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

export function keepToken(token) {
  sessionStorage.setItem("token", token.trim());
}

export function hasToken() {
  return Boolean(sessionStorage.getItem("token"));
}

// With a body it is a POST. `signal` ends it when the user has moved on.
export async function call(route, body, signal) {
  const headers = { "Content-Type": "application/json" };
  if (hasToken()) headers.Authorization = `Bearer ${sessionStorage.getItem("token")}`;
  let response;
  try {
    const method = body ? "POST" : "GET";
    response = await fetch(route, { method, headers, signal, body: JSON.stringify(body) });
  } catch {
    throw new Failure("The server does not answer. Check that ssa serve is still running.");
  }
  if (response.ok) return response.json();
  const { detail } = await response.json().catch(() => ({ detail: response.statusText }));
  throw new Failure(`The server refused: ${detail}.`, response.status);
}
