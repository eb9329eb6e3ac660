// The board's two rows of eigenfaces and the lines between them. Places count from 0 here.

const GAP = 70, NARROWEST = 58, WIDEST = 84; // pixels between the rows, and of a picture
const STILL = matchMedia("(prefers-reduced-motion: reduce)");

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

// The places in view are evenly spaced. All the others are squeezed into a ruler at either end.
function layout(width, count, wanted) {
  const head = wanted ? 24 : 0, tail = count * NARROWEST + head <= width ? 0 : Math.min(96, 0.16 * width);
  const size = Math.max(1, Math.min(count, 14, Math.floor((width - head - tail) / NARROWEST)));
  const first = Math.min(wanted, count - size), end = first + size;
  const pitch = Math.min((width - head - tail) / size, WIDEST), edge = head + size * pitch;
  const across = (place) => {
    if (place < first) return (head * (place + 0.5)) / first;
    if (place < end) return head + (place - first + 0.5) * pitch;
    return edge + 4 + ((tail - 10) * Math.log((place + 1) / end)) / Math.log(count / end);
  };
  return { first, size, end, pitch, edge, across };
}

function boardRows({ choose, toggle, faces }) {
  const strips = [0, 1].map((r) => el("div", { className: `strip row${r}`, role: "group" }));
  const lines = svg("svg", { height: GAP, "aria-hidden": true });
  let drawn = "", before = null, latest = 0, tiles = [], paths = [];

  function glide(node, from, to) {
    if (!STILL.matches) node.animate([from, to], { duration: 700, easing: "ease-in-out" });
  }

  function tile(row, r, number, places, view, uri) {
    const [here, there] = [places[r].get(number), places[1 - r].get(number)];
    const rise = places[0].get(number) - places[1].get(number);
    const label = `Component ${number}: place ${here + 1} by ${row.title}, ${there + 1} in the other row`;
    const badge = el("span", { className: "move" }, rise ? `${rise > 0 ? "▲" : "▼"}${Math.abs(rise)}` : "");
    const button = el("button", { ariaLabel: label, title: label, onclick: (event) => choose(number, event) },
      el("img", { src: uri, alt: "" }), badge);
    const box = el("input", { type: "checkbox", ariaLabel: `Keep component ${number}`, onchange: () => toggle(number, box.checked) });
    const node = el("div", { className: "tile" }, button, el("label", {}, box, `${number}`));
    const left = view.across(here) - view.pitch / 2;
    node.style.cssText = `left: ${left}px; width: ${view.pitch}px`;
    if (before) {
      const was = before.at(r, number), seen = before.shown[r].includes(number);
      glide(node, { translate: `${(was ?? view.edge) - view.across(here)}px`, opacity: +seen }, { translate: "0px", opacity: 1 });
    }
    return { number, node, button, box };
  }

  function line(number, rows, places, at) {
    const curve = (a, b) => `M${a} 0C${a} ${GAP / 2} ${b} ${GAP / 2} ${b} ${GAP}`;
    const rise = places[0].get(number) - places[1].get(number), d = curve(at(0, number), at(1, number));
    const node = svg("path", { d, stroke: rise ? rows[+(rise > 0)].colour : "#8A8F98" });
    if (before?.at(0, number)) glide(node, { d: `path("${curve(before.at(0, number), before.at(1, number))}")` }, { d: `path("${d}")` });
    return { number, node };
  }

  // Returns which places are in view, or nothing if a later call has overtaken this one.
  async function arrange(rows, space, place, width) {
    const count = rows[0].order.length, view = layout(width, count, place), turn = ++latest;
    const shown = rows.map(({ order }) => order.slice(view.first, view.end));
    const signature = JSON.stringify([rows.map((row) => [row.title, row.order]), space, view.first, width]);
    if (signature === drawn) return view;
    const numbers = [...new Set(shown.flat())], uris = await faces(numbers);
    if (turn !== latest) return;
    const places = rows.map(({ order }) => new Map(order.map((number, place) => [number, place])));
    const at = (r, number) => (places[r].has(number) ? view.across(places[r].get(number)) : undefined);
    if (before?.width !== width) before = null;
    tiles = rows.flatMap((row, r) => {
      const made = shown[r].map((number) => tile(row, r, number, places, view, uris.get(number)));
      const rest = el("span", { className: "rest", style: `left: ${view.edge + 4}px` }, `… ${count.toLocaleString("en")}`);
      strips[r].replaceChildren(...made.map(({ node }) => node), ...(view.end < count ? [rest] : []));
      if (view.first && r) strips[r].append(el("span", { className: "from" }, `from place ${view.first + 1}`));
      strips[r].ariaLabel = `Components by ${row.title}`;
      strips[r].style.cssText = `--colour: ${row.colour}; --pitch: ${view.pitch}px`;
      return made;
    });
    paths = numbers.map((number) => line(number, rows, places, at));
    lines.replaceChildren(...paths.map(({ node }) => node));
    [drawn, before] = [signature, { at, shown, width }];
    return view;
  }

  function mark(kept, chosen) {
    for (const { number, node, button, box } of tiles) {
      box.checked = node.classList.toggle("kept", kept.has(number));
      button.ariaPressed = number === chosen;
    }
    for (const { number, node } of paths) node.setAttribute("class", number === chosen ? "chosen" : kept.has(number) ? "kept" : "");
  }

  // Arrow keys walk along a row, from picture to picture or from box to box.
  strips.forEach((strip) => (strip.onkeydown = ({ key, target }) => {
    const side = { ArrowLeft: "previousElementSibling", ArrowRight: "nextElementSibling" }[key];
    target.closest(".tile")?.[side]?.querySelector(target.localName)?.focus();
  }));
  return { strips, lines, arrange, mark };
}
