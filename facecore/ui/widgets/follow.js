// Follow the top bar's links as Back and Forward do: the address changes, and the session stays.
window.facecoreFollows ??= !document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-follow]");
  for (const menu of document.querySelectorAll("details[name=menu][open]")) {
    if (link || !menu.contains(event.target)) menu.open = false;
  }
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.href === location.href) return;
  history.pushState({}, "", link.href);
  dispatchEvent(new PopStateEvent("popstate"));
});
