// Tells the server who this browser is in a class room, and redraws the page when the room changes.
// The key never enters an address. Format 1: 32 hexadecimal digits under KEY in localStorage.
const KEY = "facecore room key 1";
let page, timer, key, kept = true;

function findKey(needed) {
  const fresh = () => crypto.getRandomValues(new Uint8Array(16))
    .reduce((text, byte) => text + byte.toString(16).padStart(2, "0"), "");
  try {
    key = localStorage.getItem(KEY) ?? key;
    if (needed) localStorage.setItem(KEY, (key ??= fresh()));
  } catch {
    kept = false;
    if (needed) key ??= fresh();
  }
}

async function check() {
  const { address, drawn, every } = page.data;
  let pause = every;
  findKey(every > 0);
  try {
    const now = key && (await ask(address, { kept }, key));
    if (every && now !== drawn && drawn === page.data.drawn) {
      page.setTriggerValue("changed", true);
      pause = Math.max(every, 1000);
    }
  } catch {
    // The connection is down. Streamlit runs the page again when it is back.
  }
  clearTimeout(timer);
  if (page.data.every) timer = setTimeout(check, pause || page.data.every);
}

document.addEventListener("visibilitychange", () => document.hidden || (page && check()));

export default (component) => {
  const before = page?.data;
  page = component;
  if (before?.address !== page.data.address || before.every !== page.data.every) check();
};
