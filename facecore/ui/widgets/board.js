// The board. A change is scored by a direct call, and then goes into the link. The piece lives on
// from run to run, so that a new task is seen to reorder it.
export default (component) => {
  const { parentElement } = component;
  parentElement.piece ??= parentElement.appendChild(buildBoard());
  parentElement.piece.receive(component);
};

function buildBoard() {
  const root = el("div", { className: "piece board" });
  let data, send, view, linked, turn = 0, kept = new Set(), size = 1;
  let pictures = new Map(), scored = "", busy = false, unsent = false, checks = 0, usable, complaint = "";

  const rows = boardRows({
    choose(component, event) {
      change({ component });
      // On a phone the close-up is below the screen.
      const closeUp = document.querySelector(".st-key-close-up");
      if (event.detail && closeUp?.getBoundingClientRect().top > innerHeight / 2) closeUp.scrollIntoView({ behavior: "smooth" });
    },
    toggle(number, on) {
      kept[on ? "add" : "delete"](number);
      keep([...kept].join("_"));
    },
    async faces(numbers) {
      const known = pictures, missing = numbers.filter((number) => !known.has(number));
      const found = missing.length ? await ask(data.address, { faces: missing }) : {};
      Object.entries(found).forEach(([number, uri]) => known.set(+number, uri));
      return known;
    },
  });
  const heads = [0, 1].map((r) => {
    const take = (done) => () => keepFirst(data.rows[r], data.rows[r].stops[first.input.value], done);
    const first = slider("Keep the first", 0, 1, 1, 0, take(false), take(true)), title = el("b");
    return { first, title, node: el("div", { className: "head" }, title, first.row) };
  });
  const page = (label, text, way) => el("button", { className: "pager", ariaLabel: label,
    onclick: () => change({ place: Math.max(1, Math.min(view.place + way * size, data.rows[0].order.length - size + 1)) }) }, text);
  const [earlier, later] = [page("Earlier places", "‹", -1), page("Later places", "›", 1)];
  const paging = el("div", { className: "paging" }, earlier, later);
  const typed = el("input", { type: "text", placeholder: "Tick some, or type 5, 8, 11-14", onchange: () => keep(typed.value) });
  const clear = el("button", { onclick: () => keepFirst(data.rows[0], 0) }, "Clear");
  const check = el("button", { className: "check", onclick: () => { checks += 1; change({ check: true }); } }, "Check on unseen photos");
  const [training, unseen] = ["training", "unseen"].map((name) => el("div", { className: `score ${name}`, role: "status" }));
  const seen = el("div", { className: "seen" }), remark = el("p", { className: "remark", role: "status" });
  root.append(
    el("div", { className: "rows" }, heads[0].node, rows.strips[0], rows.lines, rows.strips[1], heads[1].node, paging),
    el("div", { className: "outcome" }, el("div", { className: "scores" }, training, el("div", {}, check, unseen)), seen),
    el("div", { className: "pick" }, el("label", {}, el("b", {}, "Kept"), typed), clear),
    remark);

  function keep(text, done = true) {
    change({ keep: text, check: false }, done);
  }

  function keepFirst({ rule, order }, count, done) {
    kept = new Set(order.slice(0, count)); // at once, as a tick may follow before the answer
    keep(count ? `${rule}:${count}` : "none", done);
  }

  // `done` is false in the middle of a drag, which makes no entry in the history.
  function change(changes, done = true) {
    Object.assign(view, changes);
    Object.keys(changes).forEach((key) => (linked[key] = true));
    [turn, unsent, complaint] = [turn + done, unsent || done, ""];
    refresh();
  }

  async function refresh() {
    arrange();
    if (busy) return;
    busy = true;
    const question = () => JSON.stringify([data.space, data.question, view.keep, view.check]);
    while (scored !== question()) {
      const asked = (scored = question());
      try {
        const answer = await ask(data.address, { keep: view.keep, check: view.check });
        const current = asked === question();
        usable = answer.keep;
        if (current) [view.keep, kept] = [answer.keep, new Set(answer.kept)];
        if (current) scored = question();
        show(answer, current);
      } catch (error) {
        complaint = error.message;
        // What cannot be kept stays out of the link, and the pick before it comes back.
        if (unsent && usable && view.keep !== usable) view.keep = usable;
        else {
          kept = new Set();
          show({ tiles: [], typed: "" }, true);
        }
      }
    }
    busy = false;
    rows.mark(kept, view.component);
    if (!unsent) return;
    unsent = false;
    send("change", { turn, keep: linked.keep ? view.keep : null, check: view.check || null,
      component: linked.component ? view.component : null, place: view.place > 1 ? view.place : null });
  }

  async function arrange() {
    if (!root.clientWidth) return;
    const shown = await rows.arrange(data.rows, data.space, view.place - 1, root.clientWidth)
      .catch((error) => void (remark.textContent = error.message));
    if (!shown) return;
    size = shown.size;
    [earlier.disabled, later.disabled] = [!shown.first, shown.end === data.rows[0].order.length];
    paging.hidden = earlier.disabled && later.disabled;
    rows.mark(kept, view.component);
  }

  function score(node, title, figures, otherwise) {
    node.replaceChildren(el("span", {}, title), el("strong", {}, figures?.accuracy ?? "–"),
      el("small", {}, figures ? `${figures.detail}\n${figures.guess}` : otherwise));
  }

  function show(answer, current) {
    const any = answer.tiles.length > 0;
    score(training, "Training photos", answer.training, any ? "No class has a second photo to match." : "Keep a component.");
    score(unseen, "Unseen photos", answer.unseen, data.canCheck ? "" : "Too few photos to leave any unseen.");
    const hadFocus = check.matches(":focus");
    [unseen.hidden, check.hidden, check.disabled] = [data.canCheck && !answer.unseen, !data.canCheck || !!answer.unseen, !any];
    if (hadFocus && check.hidden) Object.assign(unseen, { tabIndex: -1 }).focus();
    seen.replaceChildren(...answer.tiles.map(({ image, caption, detail }) =>
      el("figure", {}, el("img", { src: image, alt: "" }), el("figcaption", {}, caption, el("small", { title: detail }, detail)))));
    const tuning = answer.unseen && checks > 2 ? `That is check ${checks}. Picking by these checks tunes on the unseen photos too.` : "";
    remark.textContent = complaint || answer.notes || tuning;
    if (!current) return;
    typed.value = answer.typed;
    heads.forEach(({ first }, r) => {
      const { order, stops, own } = data.rows[r], leads = order.slice(0, kept.size).every((number) => kept.has(number));
      first.input.value = leads ? stops.findIndex((stop) => stop >= kept.size) : 0;
      first.say(leads ? `${kept.size}${kept.size === own && own < order.length ? ", its cut" : ""}` : "–");
    });
  }

  root.receive = (component) => {
    const reordered = JSON.stringify(data?.rows) !== JSON.stringify(component.data.rows);
    if (data?.space !== component.data.space) [pictures, checks, complaint] = [new Map(), 0, ""];
    ({ data, setTriggerValue: send } = component);
    // A run that began before the latest change must not undo it.
    if (!view || data.turn >= turn) [view, linked, turn] = [{ ...data.view }, { ...data.linked }, data.turn];
    if (reordered) scored = "";
    heads.forEach(({ first, title }, r) => {
      const row = data.rows[r];
      [title.textContent, title.style.borderColor, first.input.max] = [row.title, row.colour, row.stops.length - 1];
      first.input.ariaLabel = `Keep the first by ${row.title}`;
    });
    refresh();
  };
  new ResizeObserver(() => data && arrange()).observe(root);
  return root;
}
