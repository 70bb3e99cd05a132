// Addresses, and where the window is scrolled after each step.

const places = new Map(); // by the history's entries
let entry;
let intent; // "result" after a form, and "stay" after a menu. A link has none.
let isStepping = false;

history.scrollRestoration = "manual";
addEventListener("scroll", () => entry && places.set(entry, scrollY));
addEventListener("pointerdown", () => (isStepping = false));
addEventListener("keydown", ({ target, key }) => (isStepping = target.matches("select") && key !== "Enter"));

export const address = (view, fields) => `#${view}?${new URLSearchParams(fields)}`;

// Keys change a menu at each step, and none of those is worth going back to.
export function go(view, fields, scrolling = "result") {
  const before = location.href;
  intent = isStepping ? "stay" : scrolling;
  if (isStepping) location.replace(address(view, fields));
  else location.hash = address(view, fields);
  if (location.href === before) dispatchEvent(new Event("hashchange"));
}

// Call it as a view begins to be drawn, and what it returns once its result is there.
export function arrive() {
  const key = history.state ?? Math.random();
  const place = intent ? undefined : (places.get(key) ?? 0);
  const showsResult = intent === "result";
  history.replaceState(key, "");
  entry = intent = undefined;
  return (result) => {
    const { top } = result.getBoundingClientRect();
    if (place !== undefined) scrollTo(0, place);
    else if (showsResult && (top < 0 || top > innerHeight / 2)) result.scrollIntoView();
    places.set((entry = key), scrollY);
  };
}
