// Shared by every piece. Text always goes in as text nodes, never as HTML.

function el(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Streamlit calls a piece again on every run; rebuild it only when its data has changed.
function mount({ parentElement, data }, build) {
  const signature = JSON.stringify(data);
  if (parentElement.piece?.signature === signature) return;
  parentElement.piece?.remove();
  const root = el("div", { className: "piece", signature });
  parentElement.append((parentElement.piece = root));
  build(root);
  if (data.key) addEventListener("popstate", function rewind() {
    removeEventListener("popstate", rewind);
    if (!root.isConnected) return;
    root.signature = null;
    mount({ parentElement, data }, build);
  });
}

// Positions go into the address with no word to the server, so Streamlit's next entry on the same
// page would lack them. They are put back into it here.
const positions = (window.facecorePositions ??= (() => {
  const moved = new Map(), push = history.pushState.bind(history);
  history.pushState = (state, unused, address) => {
    const url = new URL(address, location.href);
    if (url.pathname !== location.pathname) moved.clear();
    moved.forEach((text, key) => url.searchParams.set(key, text));
    push(state, unused, url);
  };
  addEventListener("popstate", () => moved.clear());
  return moved;
})());

function fromLink(key) {
  const numbers = new URLSearchParams(location.search).get(key)?.split("_").map(Number);
  return numbers?.every(Number.isFinite) ? numbers : undefined;
}

function toLink(key, numbers) {
  const url = new URL(location.href);
  positions.set(key, numbers.map((n) => +n.toFixed(2)).join("_"));
  url.searchParams.set(key, positions.get(key));
  history.replaceState(history.state, "", url);
}

function slider(label, min, max, step, value, oninput, onchange = null) {
  const input = el("input", { type: "range", min, max, step, value, oninput, onchange });
  const output = el("span", { className: "value" });
  input.setAttribute("aria-label", label);
  const say = (text) => input.setAttribute("aria-valuetext", (output.textContent = text));
  return { input, say, row: el("label", { className: "slider" }, el("span", {}, label), input, output) };
}

function picture(label, width, height) {
  const canvas = el("canvas", { width, height });
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", label);
  return canvas;
}

async function load(uri) {
  const image = el("img", { src: uri });
  await image.decode();
  return image;
}

// The part of a sheet that holds one image, as drawImage wants it.
function cell({ columns, width, height }, index) {
  return [(index % columns) * width, Math.floor(index / columns) * height, width, height];
}
