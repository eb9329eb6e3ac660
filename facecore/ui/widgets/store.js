// The visitor's galleries in IndexedDB. galleries/collection.py decides which side is behind.
// Format 1: under each gallery's key, "revisions" has a string and "files" a .faces file, which
// is empty once the gallery is closed. A new format needs a migration in onupgradeneeded.
const FORMAT = 1, STORES = ["revisions", "files"], LAST = "facecore last gallery";
const otherTabs = new BroadcastChannel("facecore galleries");
const arrivedBare = !new URL(performance.getEntriesByType("navigation")[0].name).search;
let page, queue = Promise.resolve(), retry, resumed = false, unsaved = false, pending = null;

const result = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

async function transact(mode, work) {
  const opening = indexedDB.open("facecore", FORMAT);
  opening.onupgradeneeded = () => STORES.forEach((name) => opening.result.createObjectStore(name));
  const database = await result(opening);
  try {
    const transaction = database.transaction(STORES, mode, { durability: "strict" });
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const stores = STORES.map((name) => transaction.objectStore(name));
    return (await Promise.all([work(...stores), committed]))[0];
  } finally {
    database.close();
  }
}

const list = () => transact("readonly", async (revisions) => {
  const [keys, values] = await Promise.all([revisions.getAllKeys(), revisions.getAll()].map(result));
  return Object.fromEntries(keys.map((key, at) => [key, values[at]]));
});

async function sendToServer(key) {
  const [revision, file] = await transact("readonly", (...stores) =>
    Promise.all(stores.map((store) => result(store.get(key)))));
  try {
    await post(page.data.address, { do: "restore", key, revision }, file);
  } catch (error) {
    if (error.status !== 413) throw error;
    await post(page.data.address, { do: "too large", key, revision }); // for a proxy on the way
  }
}

async function write(key, expected) {
  const answer = new Uint8Array(await (await post(page.data.address, { do: "file", key })).arrayBuffer());
  const cut = answer.indexOf(10);
  await transact("readwrite", async (revisions, files) => {
    if ((await result(revisions.get(key))) !== expected) return; // another tab was first
    files.put(answer.slice(cut + 1).buffer, key);
    revisions.put(new TextDecoder().decode(answer.slice(0, cut)), key);
  });
  otherTabs.postMessage(key);
  navigator.storage?.persist?.();
}

async function agree() {
  let refused = false;
  try {
    for (;;) {
      const held = await list();
      const plan = await (await post(page.data.address, { do: "compare" }, JSON.stringify(held))).json();
      unsaved = plan.write.length > 0;
      if (!unsaved && !plan.send.length) break;
      for (const key of plan.send) await sendToServer(key).then(() => (pending ??= {}));
      for (const key of plan.write) await write(key, held[key]);
    }
    // The home page, with no settings, carries on with the gallery that was last in use.
    const last = localStorage.getItem(LAST);
    if (!resumed && arrivedBare && last && pending) pending.resume = last;
    else localStorage.setItem(LAST, page.data.shown);
    resumed = true;
  } catch (error) {
    if (error instanceof ServerError) return void (retry = setTimeout(sync, 2000));
    refused = true;
    unsaved = Object.keys(page.data.revisions).length > 0;
  }
  if (pending || page.data.waiting || refused !== page.data.refused) {
    page.setTriggerValue("news", { ...pending, refused });
  }
  pending = null;
}

function sync() {
  clearTimeout(retry);
  queue = queue.then(agree);
}

// Streamlit does not run the page again when it reconnects, though the session may be a new one.
const CONNECTION = "data-test-connection-state";
new MutationObserver(([{ target }]) => {
  if (target.getAttribute(CONNECTION) === "CONNECTED") page.setTriggerValue("reconnected", true);
}).observe(document.querySelector(`[${CONNECTION}]`), { attributeFilter: [CONNECTION] });

otherTabs.onmessage = sync;
document.addEventListener("visibilitychange", () => document.hidden || sync());
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

export default (component) => {
  const changed = JSON.stringify(component.data) !== JSON.stringify(page?.data);
  page = component;
  if (changed) sync();
};
