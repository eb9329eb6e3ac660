// One slider runs through pictures that Python has already computed.
export default (component) => mount(component, async (root) => {
  const { key, label, steps, start, panels } = component.data;
  const images = await Promise.all(panels.map((panel) => load(panel.sheet.uri)));
  const canvases = panels.map(({ title, sheet }) => picture(title, sheet.width, sheet.height));
  const captions = panels.map(() => el("small"));
  const last = steps.length - 1;
  const remember = () => toLink(key, [+input.value]);
  const { input, say, row } = slider(label, 0, last, 1, steps[fromLink(key)] === undefined ? start : fromLink(key)[0], draw, remember);

  function draw() {
    const step = +input.value;
    say(steps[step]);
    panels.forEach(({ sheet, captions: texts }, n) => {
      const frame = cell(sheet, Math.min(step, sheet.count - 1));
      canvases[n].getContext("2d").drawImage(images[n], ...frame, 0, 0, sheet.width, sheet.height);
      captions[n].textContent = texts[Math.min(step, texts.length - 1)];
    });
  }

  let timer = null;
  function pause() {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
    if (root.isConnected) remember();
  }
  function play() {
    if (+input.value === last) input.value = 0;
    button.textContent = "Pause";
    timer = setInterval(() => {
      input.stepUp();
      draw();
      if (+input.value === last || !root.isConnected) pause();
    }, 5000 / steps.length);
  }
  const button = el("button", { onclick: () => (timer ? pause() : play()) }, "Play");

  const figures = panels.map(({ title }, n) =>
    el("figure", {}, canvases[n], el("figcaption", {}, title, captions[n])));
  root.append(el("div", { className: "controls" }, button, row), el("div", { className: "panels" }, ...figures));
  draw();
});
