// Calls to Python, by way of ui/inbox.py.

class ServerError extends Error {}

async function post(address, query, body) {
  let response;
  try {
    response = await fetch(`${address}?${new URLSearchParams(query)}`, { method: "POST", body });
  } catch {
    throw new ServerError("The server cannot be reached. Try again in a moment.");
  }
  if (response.ok) return response;
  const message = await response.json().catch(() => `The server answered ${response.status}.`);
  throw Object.assign(new ServerError(message), { status: response.status });
}

const ask = async (...request) => (await post(...request)).json();

// Send one photo. Return what was wrong with it, if anything.
async function sendPhoto(address, file) {
  try {
    if (file.size > 50 * 2 ** 20) throw new Error("the file is over the limit of 50 MB");
    await post(address, { do: "photo", name: file.name }, file);
  } catch (error) {
    return `${file.name}: ${error.message.replace(/\.$/, "")}.`;
  }
}
