// Follow the top bar's links as Back and Forward do: the address changes, and the session stays.
// Streamlit runs this again whenever the links change, so it assigns its listeners and adds none.
{
  const closeMenus = (except) => document.querySelectorAll("details[name=menu][open]")
    .forEach((menu) => (menu.open = menu.contains(except)));

  document.onkeyup = ({ key }) => void (key === "Escape" && closeMenus(null));
  document.onclick = (event) => {
    const link = event.target.closest("a[data-follow]");
    closeMenus(link ? null : event.target);
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link.href === location.href) return;
    history.pushState({}, "", link.href);
    dispatchEvent(new PopStateEvent("popstate"));
  };
}
