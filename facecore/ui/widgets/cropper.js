// A square over the photo: drag it, or move it with the sliders.
export default (component) => mount(component, async (root) => {
  const { uri, width, height, face } = component.data;
  const image = await load(uri), scale = image.width / width;
  const canvas = picture("The photo, with the crop outlined", image.width, image.height);
  const parts = {
    x: slider("Across", 0, width, 1, face.x, draw),
    y: slider("Down", 0, height, 1, face.y, draw),
    size: slider("Size", 8, 1.4 * Math.max(width, height), 1, face.size, draw),
    tilt: slider("Tilt", -180, 180, 1, face.tilt, draw),
  };
  const chosen = () => Object.fromEntries(Object.entries(parts).map(([name, s]) => [name, +s.input.value]));

  function draw() {
    const { x, y, size, tilt } = chosen(), side = size * scale, pen = canvas.getContext("2d");
    pen.resetTransform();
    pen.drawImage(image, 0, 0);
    pen.translate(x * scale, y * scale);
    pen.rotate((tilt * Math.PI) / 180);
    Object.assign(pen, { strokeStyle: "#FFB020", lineWidth: 3 });
    pen.strokeRect(-side / 2, -side / 2, side, side);
    pen.lineWidth = 1;
    pen.strokeRect(-side / 2, -0.11 * side, side, 0);
    Object.values(parts).forEach(({ input, say }) => say(input.value));
  }

  canvas.onpointerdown = canvas.onpointermove = ({ buttons, offsetX, offsetY }) => {
    if (!buttons) return;
    parts.x.input.value = (offsetX / canvas.clientWidth) * width;
    parts.y.input.value = (offsetY / canvas.clientHeight) * height;
    draw();
  };
  canvas.className = "photo";
  const accept = el("button", { onclick: () => component.setTriggerValue("face", chosen()) }, "Use this crop");
  root.append(
    el("p", {}, "Fit the square from forehead to chin, with the thin line through the eyes."),
    canvas, el("div", { className: "sliders" }, ...Object.values(parts).map((s) => s.row)), accept);
  draw();
});
