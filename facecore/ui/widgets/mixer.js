// A face is its starting point plus each slider times one eigenface, scaled to one deviation.
const unpack = (text) => new Float32Array(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer);

export default (component) => mount(component, (root) => {
  const { key, width, height, names, start, reach, thumbnails } = component.data;
  const [base, axes] = [component.data.base, component.data.axes].map(unpack);
  const canvas = picture("The mixed face", width, height);
  const linked = fromLink(key), usable = linked?.length === names.length && linked.every((n) => Math.abs(n) <= reach);
  // Sliders hold the change from the start, so a link says nothing about a visitor's face.
  const remember = () => toLink(key, sliders.map(({ input }) => +input.value));
  const sliders = names.map((name, k) => slider(name, -reach, reach, 0.1, usable ? linked[k] : 0, draw, remember));

  function draw() {
    const pixels = new ImageData(width, height);
    const moves = sliders.map(({ input }) => +input.value);
    for (let p = 0; p < base.length; p++) {
      let grey = base[p];
      for (let k = 0; k < moves.length; k++) grey += moves[k] * axes[k * base.length + p];
      pixels.data.fill(grey, 4 * p, 4 * p + 3);
      pixels.data[4 * p + 3] = 255;
    }
    canvas.getContext("2d").putImageData(pixels, 0, 0);
    sliders.forEach(({ say }, k) => say(`${(start[k] + moves[k]).toFixed(1)}σ`));
  }

  function reset() {
    sliders.forEach(({ input }) => (input.value = 0));
    draw();
    remember();
  }

  sliders.forEach(({ row }, k) => row.prepend(el("img", { src: thumbnails[k], alt: "" })));
  const face = el("figure", {}, canvas, el("button", { onclick: reset }, "Reset"));
  root.append(el("div", { className: "split" }, face, el("div", { className: "sliders" }, ...sliders.map((s) => s.row))));
  draw();
});
