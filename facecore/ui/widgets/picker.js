// The buttons that bring one photo, which can also be dropped or pasted on the page.
export default (component) => {
  const host = component.parentElement;
  host.latest = component;
  mount(component, (root) => {
    async function take([file, ...others]) {
      fields.disabled = true;
      const problems = [await sendPhoto(component.data.address, file)];
      if (others.length) problems.push(`Only ${file.name} was read. To add several photos, press Teach it your face.`);
      fields.disabled = false;
      host.latest.setTriggerValue("photo", { problems: problems.filter(Boolean) });
    }
    const look = component.data.urge ? "primary" : "";
    const live = button("Live camera", () => host.latest.setTriggerValue("live", true), look);
    const camera = hasVideo && component.data.live ? [live] : isPhone ? phoneCamera("Take a photo", take, look) : [];
    const fields = el("fieldset", { className: "row" }, ...fileButton("Choose a photo", take), ...camera);
    root.append(fields);
    acceptDrops(root, take);
  });
};
