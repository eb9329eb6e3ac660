// Tables of numbers to type into. Python does the arithmetic after each edit.
export default ({ parentElement, data: { values, ...data }, setTriggerValue }) => {
  // The values stay out of the signature, so that an edit does not take the focus away.
  mount({ parentElement, data }, (root) => {
    const { titles, example, columns, most, shaded } = data;
    const grids = values.map((numbers, g) => numbers.map((value, n) => {
      const input = el("input", { type: "number", min: 0, max: most, step: "any", value, oninput: shade, onchange: send });
      input.setAttribute("aria-label", `${titles[g]}, row ${Math.floor(n / columns) + 1}, column ${(n % columns) + 1}`);
      return input;
    }));
    const inputs = grids.flat(), read = (input) => Math.min(Math.max(+input.value || 0, 0), most);

    function shade() {
      const white = Math.max(...inputs.map(read)) <= 1 ? 1 : most; // an example of 0 and 1 shows too
      for (const input of shaded ? inputs : []) {
        const grey = (255 * read(input)) / white;
        Object.assign(input.style, { background: `rgb(${grey} ${grey} ${grey})`, color: grey < 118 ? "#fff" : "#000" });
      }
    }
    function send() {
      inputs.forEach((input) => (input.value = read(input)));
      shade();
      setTriggerValue("edit", inputs.map(read));
    }
    function reset() {
      example.flat().forEach((value, n) => (inputs[n].value = value));
      send();
    }

    const figures = grids.map((cells, g) => el("figure", {},
      el("div", { className: "grid", style: `grid-template-columns: repeat(${columns}, auto)` }, ...cells),
      el("figcaption", {}, titles[g])));
    root.append(el("div", { className: "controls" }, ...figures, el("button", { onclick: reset }, "Reset")));
    // Only what changed, so that a number being typed is left alone.
    let shown = values.flat();
    root.show = (numbers) => {
      numbers.forEach((value, n) => value !== shown[n] && (inputs[n].value = value));
      shown = numbers;
      shade();
    };
  });
  parentElement.piece.show(values.flat());
};
