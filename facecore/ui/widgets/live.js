// The video with its answer, and beside it the steps that led there.
const started = new Set();

function build(root, current) {
  const camera = new Camera(), leave = (next) => (camera.stop(), current().setTriggerValue("left", next));
  const headline = el("p", { className: "headline", role: "status" }, "Starting the camera…");
  const hint = el("p", { className: "hint" });
  const steps = ["Crop", "Centred", "Reconstruction", "Nearest match"].map((caption) => {
    const image = el("img", { alt: "", hidden: true }), detail = el("small");
    return { image, detail, figure: el("figure", {}, el("div", {}, image), el("figcaption", {}, caption, detail)) };
  });
  let latest;

  async function keep() {
    const frame = latest;
    camera.stop();
    if (frame) await sendPhoto(current().data.tray, new File([frame], "Camera"));
    leave("photo");
  }

  function show({ face, tag, state, tiles = [], ...words }) {
    if (headline.textContent !== words.headline) headline.textContent = headline.title = words.headline;
    hint.textContent = words.hint;
    camera.outline(face, tag, state);
    steps.forEach(({ image, detail }, at) => {
      image.hidden = !tiles[at];
      if (tiles[at]) image.src = tiles[at].uri;
      detail.textContent = tiles[at]?.detail ?? "";
    });
    root.dataset.answers = 1 + Number(root.dataset.answers ?? 0);
  }

  const buttons = el("div", { className: "row" }, button("Keep this frame", keep),
    button("Stop the camera", () => leave("stop")), button("Teach it your face", () => leave("teach"), "primary"));
  root.classList.add("live");
  root.append(el("div", { className: "head" }, headline, buttons), hint,
    el("div", { className: "beside" }, camera.view, el("div", { className: "steps" }, ...steps.map((step) => step.figure))));

  // Only a press of the button turns the camera on: not a return to this page.
  if (started.has(current().data.turn)) return leave("stop"), camera;
  started.add(current().data.turn);
  camera.run(async (frame) => {
    latest = frame;
    show(await ask(current().data.address, {}, frame));
  }).then(() => document.hidden && leave("stop"), (error) => show({ headline: "The camera is off", hint: error.message }));
  return camera;
}

export default (component) => {
  const host = component.parentElement;
  host.latest = component;
  mount(component, (root) => {
    host.camera?.stop();
    host.camera = build(root, () => host.latest);
  });
  return () => host.camera.stop();
};
