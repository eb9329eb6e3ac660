// Type a name, press one button and turn your head. Photos can be chosen or dropped instead.
const BURST = 4000, FEWEST_FRAMES = 12, PATIENCE = 12000; // milliseconds, frames, milliseconds
const GAP = 300; // milliseconds; frames that are closer show nothing new, and a whole class sends them
const HINT = `Five to eight photos work well, each a little different.${isPhone ? "" : " You can drop them here."}`;

function build(root, current) {
  const camera = new Camera(), send = (query, body) => ask(current().data.address, query, body);
  const { offered, verb, confirm, longest } = current().data;
  const name = el("input", { type: "text", maxLength: longest, autocomplete: "off", placeholder: "such as Ada" });
  const status = el("p", { role: "status" }, HINT), notes = el("div", { className: "notes", role: "status" });
  const progress = el("progress", { max: 1, value: 0, ariaLabel: "Photos taken" });
  let cancelled = false, count = 0;
  const cancel = button("Cancel", () => ((cancelled = true), camera.stop()));
  const stage = el("div", { className: "stage", hidden: true }, camera.view, el("div", { className: "row" }, progress, cancel));
  const crops = el("div", { className: "crops" }), add = button("", () => work(finish), "primary");
  add.hidden = true;

  // One job at a time, with any failure in plain sight.
  async function work(job) {
    if (fields.disabled) return;
    fields.disabled = true;
    try {
      await job();
    } catch (error) {
      status.textContent = error.message;
    } finally {
      fields.disabled = false;
      stage.hidden = true;
      if (count && !name.value.trim()) name.focus();
    }
  }

  function show(kept) {
    count = kept.crops.length;
    crops.replaceChildren(...kept.crops.map((src, at) => {
      const discard = button("×", () => work(async () => show(await send({ do: "discard", at }))));
      discard.ariaLabel = `Discard photo ${at + 1}`;
      return el("figure", {}, el("img", { src, alt: `Photo ${at + 1}` }), discard);
    }));
    notes.replaceChildren(...kept.notes.map((note) => el("p", {}, note)));
    Object.assign(add, { hidden: !count, textContent: `${verb} ${count} photo${count === 1 ? "" : "s"}` });
    first.classList.toggle("primary", !count);
    status.textContent = !count ? HINT : name.value.trim() ? "Take more, or go on with these." : "Now type the name.";
  }

  async function review(problems = [], wait = confirm) {
    show(await send({ do: "review" }, problems.filter(Boolean).join("\n")));
    if (count && name.value.trim() && !wait) await finish();
  }

  async function finish() {
    await send({ do: "finish" }, name.value);
    name.value = "";
    show({ crops: [], notes: [] });
    current().setTriggerValue("finished", true);
  }

  async function burst() {
    let started = 0, seen = 0, frames = 0, advice = "";
    [stage.hidden, progress.value, cancelled] = [false, 0, false];
    status.textContent = "Look at the camera.";
    stage.scrollIntoView({ block: "nearest" });
    await camera.run(async (frame) => {
      const answer = await send({ do: "frame" }, frame), now = performance.now();
      camera.outline(answer.face);
      if (answer.face) [started, frames] = [started || now, frames + 1];
      if (answer.face || !seen) seen = now;
      advice = answer.advice || "Face the camera, in even light.";
      status.textContent = answer.face ? `Turn your head a little: left, right, up and down. ${answer.advice}` : advice;
      progress.value = Math.min(started && (now - started) / BURST, frames / FEWEST_FRAMES);
      if (progress.value >= 1 || now - seen > PATIENCE) camera.stop();
    }, GAP);
    if (cancelled) return show(await send({ do: "cancel" }));
    await review(frames ? [] : [`No face was found. ${advice}`], confirm || progress.value < 1);
  }

  const take = (files, wait) => work(async () => {
    const problems = [];
    for (const [at, file] of files.entries()) {
      status.textContent = `Reading photo ${at + 1} of ${files.length}…`;
      problems.push(await sendPhoto(current().data.address, file));
    }
    await review(problems, wait);
  });

  // The phone's camera gives one photo at a time, so it waits to be told that there are enough.
  const shoot = hasVideo ? [button("Take photos", () => work(burst), "primary")]
    : isPhone ? phoneCamera("Take a photo", (files) => take(files, true), "primary") : [];
  const choose = fileButton("Choose photos", take, { multiple: "" }, shoot.length ? "" : "primary");
  const first = shoot[0] ?? choose[0];
  const shown = button("Use this photo", () => work(() => send({ do: "offered" }).then(() => review())));
  if (offered) shown.prepend(el("img", { src: offered, alt: "" }));
  const ways = el("div", { className: "row" }, el("label", {}, "Name", name), ...shoot, ...choose, offered ? shown : "");
  const fields = el("fieldset", {}, ways, el("div", { className: "row" }, crops, add));
  name.onkeydown = (event) => {
    event.stopPropagation(); // Streamlit's shortcuts cannot see that this is a text box
    if (event.key === "Enter") (count ? add : offered ? shown : first).click();
  };
  root.append(fields, status, stage, notes);
  acceptDrops(root, take);
  work(async () => show(await send({ do: "show" }))).then(() => isPhone || name.focus({ preventScroll: true }));
  return camera;
}

export default (component) => {
  const host = component.parentElement, typed = host.querySelector("input[type=text]")?.value ?? "";
  host.latest = component;
  mount(component, (root) => {
    host.camera?.stop();
    host.camera = build(root, () => host.latest);
    root.querySelector("input[type=text]").value = typed;
  });
  return () => host.camera.stop();
};
