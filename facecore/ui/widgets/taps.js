// Plotly selects the point that was last hovered over, and a finger hovers over nothing first:
// it would get the point of the tap before. So hover where the finger lands.
window.facecoreTaps ??= addEventListener("touchstart", ({ target, touches: [{ clientX, clientY }] }) => {
  if (target.closest(".js-plotly-plot")) target.dispatchEvent(new MouseEvent("mousemove", { clientX, clientY }));
}, { capture: true, passive: true }) ?? true;
