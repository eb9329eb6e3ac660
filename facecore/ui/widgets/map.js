// Thumbnails at their scores. The last point is the probe. Dragging turns 3-D and pans 2-D.
export default (component) => mount(component, async (root) => {
  const { key, points, labels, neighbours, axes, sheet } = component.data;
  const image = await load(sheet.uri);
  const solid = axes.length === 3, probe = points.length - 1;
  const canvas = picture(`Map of the gallery on ${axes.join(", ")}`, 1, 1);
  const hint = el("p", {}, "Point at a face to see its class. Lines join the probe to its nearest faces.");
  const linked = fromLink(key) ?? [1, 30, 20];
  const remember = () => toLink(key, [zoom, turn, tip].map(({ input }) => +input.value));
  const zoom = slider("Zoom", 1, 6, 0.1, linked[0], draw, remember);
  const turn = slider("Turn", -180, 180, 1, linked[1], draw, remember);
  const tip = slider("Tip", -90, 90, 1, linked[2], draw, remember);
  const reach = axes.map((_, k) => Math.max(...points.map((p) => Math.abs(p[k]))) || 1);
  let pan = [0, 0], places = [], pointed = null;

  function project(point, width, height) {
    let [x, y, z = 0] = point.map((value, k) => value / reach[k]);
    if (solid) {
      const [a, b] = [turn, tip].map(({ input }) => (input.value * Math.PI) / 180);
      [x, z] = [x * Math.cos(a) + z * Math.sin(a), z * Math.cos(a) - x * Math.sin(a)];
      [y, z] = [y * Math.cos(b) - z * Math.sin(b), z * Math.cos(b) + y * Math.sin(b)];
    }
    const scale = zoom.input.value * (solid ? 0.4 : 0.44);
    return [width / 2 + pan[0] + x * scale * width, height / 2 + pan[1] - y * scale * height, z];
  }

  function draw() {
    const { clientWidth: width, clientHeight: height } = canvas, pen = canvas.getContext("2d");
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "600 15px sans-serif";
    places = points.map((point) => project(point, width, height));
    const ink = getComputedStyle(root).color, side = Math.min(56, Math.max(18, (0.4 * width) / Math.sqrt(probe)));

    const line = (from, to, colour, weight) => {
      Object.assign(pen, { strokeStyle: colour, lineWidth: weight });
      pen.stroke(new Path2D(`M${from[0]} ${from[1]}L${to[0]} ${to[1]}`));
    };
    const write = (text, x, y) => {
      const length = pen.measureText(text).width + 8;
      [x, y] = [Math.min(Math.max(x - length / 2, 0), width - length), Math.min(Math.max(y, 16), height - 6)];
      pen.fillStyle = getComputedStyle(canvas).backgroundColor;
      pen.fillRect(x, y - 15, length, 20);
      pen.fillStyle = ink;
      pen.fillText(text, x + 4, y);
    };
    const face = (n, size, colour) => {
      const tall = (size * sheet.height) / sheet.width;
      const box = [places[n][0] - size / 2, places[n][1] - tall / 2, size, tall];
      pen.drawImage(image, ...cell(sheet, n), ...box);
      Object.assign(pen, { strokeStyle: colour, lineWidth: 3 });
      if (colour) pen.strokeRect(...box);
    };
    const end = (k, sign) => project(reach.map((r, j) => (j === k ? sign * 1.08 * r : 0)), width, height);

    axes.forEach((_, k) => line(end(k, -1), end(k, 1), "#8A8F98", 1));
    const farFirst = [...places.keys()].sort((a, b) => places[a][2] - places[b][2]);
    farFirst.forEach((n) => face(n, side, labels[n] === labels[pointed] ? "#009E73" : null));
    neighbours.forEach((n) => face(n, side * 1.2, "#2F86D1"));
    neighbours.forEach((n) => line(places[probe], places[n], "#DB8500", 2.5));
    face(probe, side * 1.7, "#DB8500");
    axes.forEach((name, k) => write(name, ...end(k, 1)));
    for (const n of [probe, pointed ?? probe]) write(labels[n], places[n][0], places[n][1] - side * 1.1);
    zoom.say(`${zoom.input.value}×`);
    [turn, tip].forEach(({ input, say }) => say(`${input.value}°`));
  }

  let grip = null;
  canvas.onpointerdown = (event) => {
    grip = [event.clientX, event.clientY];
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointerup = canvas.onpointercancel = () => { grip = null; remember(); };
  canvas.onpointermove = ({ clientX, clientY, offsetX, offsetY }) => {
    if (grip) {
      const [dx, dy] = [clientX - grip[0], clientY - grip[1]];
      grip = [clientX, clientY];
      if (solid) [turn.input.value, tip.input.value] = [+turn.input.value + dx / 2, +tip.input.value + dy / 2];
      else pan = [pan[0] + dx, pan[1] + dy];
    } else {
      const gaps = places.map(([x, y]) => Math.hypot(x - offsetX, y - offsetY));
      pointed = Math.min(...gaps) < 24 ? gaps.indexOf(Math.min(...gaps)) : null;
    }
    draw();
  };
  canvas.className = "map";
  root.append(el("div", { className: "controls" }, zoom.row, ...(solid ? [turn.row, tip.row] : [])), canvas, hint);
  new ResizeObserver(draw).observe(canvas);
});
