// What a link to the player holds after its `#`: turn=57&seat=1&fog=1&overlays=0&marks=kill&hide=plan

export function readLink() {
  const words = new URLSearchParams(location.hash.slice(1));
  const number = (name) => (/^-?\d+$/.test(words.get(name)) ? Number(words.get(name)) : null);
  const layers = (name, on) => words.getAll(name).map((layer) => [layer, on]);
  return {
    turn: number("turn"),
    seat: number("seat"),
    fog: words.get("fog") === "1",
    overlaid: words.get("overlays") !== "0",
    marks: words.get("marks") ?? "",
    layers: new Map([...layers("hide", false), ...layers("show", true)]),
  };
}

const SETTLE_MILLISECONDS = 150; // Browsers limit how often a page may change its address.
let pending = null;

export function writeLink({ turn, seat, fog, overlaid, marks, layers }) {
  const words = new URLSearchParams({ turn, seat });
  if (fog) words.set("fog", "1");
  if (!overlaid) words.set("overlays", "0");
  if (marks) words.set("marks", marks);
  for (const [layer, on] of layers) words.append(on ? "show" : "hide", layer);
  clearTimeout(pending);
  if (window !== parent) return; // In a notebook it has no address.
  pending = setTimeout(() => history.replaceState(null, "", `#${words}`), SETTLE_MILLISECONDS);
}

addEventListener("hashchange", () => clearTimeout(pending));
