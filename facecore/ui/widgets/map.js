// Faces at their scores, coloured by class, in one or more views. Dragging turns 3-D and pans 2-D.
export default (component) => mount(component, async (root) => {
  const { key, labels, neighbours, sheet, palette, height, brief } = component.data;
  const views = component.data.views.map((view) => ({ ...view }));
  const image = await load(sheet.uri);
  const solid = views[0].axes.length === 3, probe = sheet.count > labels.length ? labels.length : null;
  const classes = [...new Set(labels)], few = classes.length <= palette.length;
  // Past the palette, hues a golden angle apart.
  const colours = new Map(classes.map((name, n) => [name, few ? palette[n] : `hsl(${(n * 137.5) % 360} 75% 48%)`]));
  const tinted = tint();
  const linked = fromLink(key) ?? [1, 30, 20];
  const remember = () => brief || toLink(key, [zoom, turn, tip].map(({ input }) => +input.value));
  const zoom = slider("Zoom", 1, 6, 0.1, linked[0], drawAll, remember);
  const turn = slider("Turn", -180, 180, 1, linked[1], drawAll, remember);
  const tip = slider("Tip", -90, 90, 1, linked[2], drawAll, remember);
  const menu = el("select", { ariaLabel: "Class to single out", onchange: () => single(labels.indexOf(classes[menu.selectedIndex - 1])) },
    el("option", {}, "Every class"), ...classes.map((name) => el("option", {}, name)));
  let pan = [0, 0], pointed = -1;

  function tint() {
    const canvas = el("canvas", { width: image.width, height: image.height }), pen = canvas.getContext("2d");
    pen.drawImage(image, 0, 0);
    pen.globalAlpha = few ? 0.45 : 0.2;
    labels.forEach((name, n) => {
      pen.fillStyle = colours.get(name);
      pen.fillRect(...cell(sheet, n));
    });
    return canvas;
  }

  function single(n) {
    pointed = n;
    menu.selectedIndex = classes.indexOf(labels[n]) + 1;
    drawAll();
  }

  function draw(view) {
    const { canvas, points, axes } = view, pen = canvas.getContext("2d");
    const { clientWidth: width, clientHeight: height } = canvas;
    const reach = axes.map((_, k) => Math.max(...points.map((p) => Math.abs(p[k]))) || 1);
    const project = (point) => {
      let [x, y, z = 0] = point.map((value, k) => value / reach[k]);
      if (solid) {
        const [a, b] = [turn, tip].map(({ input }) => (input.value * Math.PI) / 180);
        [x, z] = [x * Math.cos(a) + z * Math.sin(a), z * Math.cos(a) - x * Math.sin(a)];
        [y, z] = [y * Math.cos(b) - z * Math.sin(b), z * Math.cos(b) + y * Math.sin(b)];
      }
      const scale = zoom.input.value * (solid ? 0.4 : 0.44);
      return [width / 2 + pan[0] + x * scale * width, height / 2 + pan[1] - y * scale * height, z];
    };
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "600 14px sans-serif";
    const places = (view.places = points.map(project)), ink = getComputedStyle(root).color;
    const side = Math.min(48, Math.max(14, (0.4 * width) / Math.sqrt(labels.length)) * Math.sqrt(zoom.input.value));

    const line = (from, to, colour, weight) => {
      Object.assign(pen, { strokeStyle: colour, lineWidth: weight });
      pen.stroke(new Path2D(`M${from[0]} ${from[1]}L${to[0]} ${to[1]}`));
    };
    const write = (name, x, y) => {
      const text = name.length > 24 ? `${name.slice(0, 23)}…` : name, length = pen.measureText(text).width + 8;
      [x, y] = [Math.min(Math.max(x - length / 2, 0), width - length), Math.min(Math.max(y, 16), height - 6)];
      pen.fillStyle = getComputedStyle(canvas).backgroundColor;
      pen.fillRect(x, y - 14, length, 18);
      pen.fillStyle = ink;
      pen.fillText(text, x + 4, y);
    };
    const face = (n, size, source, colour = colours.get(labels[n])) => {
      const tall = (size * sheet.height) / sheet.width;
      const box = [places[n][0] - size / 2, places[n][1] - tall / 2, size, tall];
      pen.drawImage(source, ...cell(sheet, n), ...box);
      Object.assign(pen, { strokeStyle: colour, lineWidth: 2 });
      pen.strokeRect(...box);
    };
    const end = (k, sign) => project(reach.map((r, j) => (j === k ? sign * 1.08 * r : 0)));

    axes.forEach((_, k) => line(end(k, -1), end(k, 1), "#8A8F98", 1));
    const farFirst = [...labels.keys()].sort((a, b) => places[a][2] - places[b][2]);
    pen.globalAlpha = pointed < 0 ? 1 : 0.25;
    farFirst.forEach((n) => face(n, side, tinted));
    pen.globalAlpha = 1;
    farFirst.filter((n) => labels[n] === labels[pointed]).forEach((n) => face(n, side * 1.2, tinted));
    neighbours.forEach((n) => line(places[probe], places[n], ink, 1.5));
    if (probe !== null) face(probe, Math.max(side, 34), image, ink);
    axes.forEach((name, k) => write(name, ...end(k, 1)));
    if (labels.length <= 20) labels.forEach((name, n) => write(name, places[n][0], places[n][1] + side / 2 + 15));
    if (probe !== null) write("This photo", places[probe][0], places[probe][1] - Math.max(side, 34) / 2 - 6);
    if (pointed >= 0) {
      face(pointed, 52, image);
      write(labels[pointed], places[pointed][0], places[pointed][1] - 32);
    }
  }

  function drawAll() {
    views.forEach(draw);
    zoom.say(`${zoom.input.value}×`);
    [turn, tip].forEach(({ input, say }) => say(`${input.value}°`));
  }

  function figure(view) {
    const canvas = (view.canvas = picture(`Map of the gallery on ${view.axes.join(", ")}`, 1, 1));
    let grip = null, travelled = 0;
    canvas.onpointerdown = (event) => {
      [grip, travelled] = [[event.clientX, event.clientY], 0];
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = ({ clientX, clientY }) => {
      if (!grip) return;
      const [dx, dy] = [clientX - grip[0], clientY - grip[1]];
      [grip, travelled] = [[clientX, clientY], travelled + Math.hypot(dx, dy)];
      if (solid) [turn.input.value, tip.input.value] = [+turn.input.value + dx / 2, +tip.input.value + dy / 2];
      else pan = [pan[0] + dx, pan[1] + dy];
      drawAll();
    };
    canvas.onpointercancel = () => (grip = null);
    canvas.onpointerup = ({ offsetX, offsetY }) => {
      grip = null;
      if (travelled > 8) return remember();
      const gaps = labels.map((_, n) => Math.hypot(view.places[n][0] - offsetX, view.places[n][1] - offsetY));
      const nearest = gaps.indexOf(Math.min(...gaps));
      single(gaps[nearest] < 26 && nearest !== pointed ? nearest : -1);
    };
    canvas.className = "map";
    if (height) canvas.style.height = `${height}px`;
    return el("figure", {}, ...(brief ? [] : [el("figcaption", {}, view.title)]), canvas);
  }

  root.append(el("div", { className: "views" }, ...views.map(figure)));
  if (!brief) {
    const swatch = (name) => el("span", { className: "swatch", style: `--colour: ${colours.get(name)}` }, name);
    const hint = "Press a face to single out its class." + (neighbours.length ? " Lines join this photo to its nearest faces, which need not look nearest on these few axes." : "");
    const sliders = solid ? [zoom, turn, tip] : [zoom];
    root.prepend(el("div", { className: "controls" }, ...(few ? classes.map(swatch) : []), menu, ...sliders.map(({ row }) => row)));
    root.append(el("p", {}, hint));
  }
  new ResizeObserver(drawAll).observe(root);
});
