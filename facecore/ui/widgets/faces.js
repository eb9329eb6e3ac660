// A group photo. Each face is a button that carries its answer.
export default (component) => {
  const host = component.parentElement, { uri, width, height, faces } = component.data;
  const focused = [...host.querySelectorAll("button")].indexOf(host.activeElement);
  host.latest = component;
  mount(component, (root) => {
    const boxes = faces.map(({ at, face, tag, headline, state, chosen }) => {
      const box = button(el("span", {}, tag), () => host.latest.setTriggerValue("picked", { at }), `box ${state}`);
      Object.assign(box, { ariaLabel: `Face ${at + 1}: ${headline}`, title: headline, ariaPressed: chosen });
      cover(box, face, width, height);
      return box;
    });
    const view = el("div", { className: "view group" }, el("img", { src: uri, alt: "Your photo" }), ...boxes);
    view.style.setProperty("--shape", width / height);
    root.append(view);
    boxes[focused]?.focus();
  });
};
