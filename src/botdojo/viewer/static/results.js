// The results pages: draws their charts, and keeps them up with a run that is still going.

import { themeValue } from "botdojo/colors.js";
import { byId, clamp, element } from "botdojo/dom.js";

const POLL_MILLISECONDS = [1000, 15000];
const REST_FACTOR = 10; // A page rests this much longer than it took, to leave the cores to the games.

const main = document.querySelector("main");
/** Absent from a saved page. */
const stampAddress = main.dataset.watch;

const axis = {
  gridcolor: "var(--rule)",
  zerolinecolor: "var(--wall)",
  automargin: true,
  fixedrange: true,
  ticklabelstandoff: 6,
  title: { standoff: 8, font: { size: 12 } },
};
const template = {
  layout: {
    paper_bgcolor: "var(--panel)",
    plot_bgcolor: "var(--panel)",
    font: { color: "var(--muted)", size: 12 },
    hoverlabel: {
      bgcolor: "var(--raised)",
      bordercolor: "var(--block)",
      font: { color: "var(--ink)" },
    },
    margin: { l: 8, r: 8, t: 8, b: 8 },
    showlegend: false,
    xaxis: axis,
    yaxis: axis,
  },
};

/** Parse JSON, giving the theme's value to each colour written `var(--name)`. */
const themed = (json) =>
  JSON.parse(json, (key, value) =>
    key.endsWith("color")
      ? JSON.parse(JSON.stringify(value).replace(/var\(--(\w+)\)/g, (_, name) => themeValue(name)))
      : value,
  );

let plotly = null;

/** Plotly is large, so it is loaded for the first chart, which may come with a later update. */
function loadPlotly() {
  plotly ??= new Promise((onload) => {
    const onerror = () => (plotly = null);
    document.head.append(element("script", { src: main.dataset.plotly, onload, onerror }));
  });
  return plotly;
}

async function draw(chart) {
  await loadPlotly();
  const { data, layout } = themed(chart.dataset.figure);
  layout.template = themed(JSON.stringify(template));
  layout.font = { family: themeValue("sans") };
  const fresh = !chart.data;
  await Plotly.react(chart, data, layout, { displayModeBar: false, responsive: true });
  if (fresh && stampAddress) {
    chart.on(
      "plotly_click",
      ({ points: [{ customdata }] }) => customdata && location.assign(customdata),
    );
  }
}

// A tuning run has two charts for each parameter, so each waits until it comes into sight.
const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      watcher.unobserve(target);
      draw(target);
    }
  },
  { rootMargin: "300px" },
);

function drawCharts() {
  watcher.disconnect();
  for (const chart of document.querySelectorAll(".chart")) watcher.observe(chart);
}

function showLocalTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    const style = { dateStyle: "medium", timeStyle: "short" };
    time.textContent = new Date(time.dateTime).toLocaleString([], style);
  }
}

/** Make a node like another in place, which keeps the focus, typed text, scrolling and charts. */
function update(node, fresh) {
  if (node.nodeName !== fresh.nodeName || node.id !== fresh.id) return node.replaceWith(fresh);
  if (!node.attributes) {
    if (node.data !== fresh.data) node.data = fresh.data;
    return;
  }
  if (node.matches(".chart")) {
    node.dataset.figure = fresh.dataset.figure;
    node.style.height = fresh.style.height;
    return;
  }
  for (const { name } of [...node.attributes]) {
    if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) node.setAttribute(name, value);
  const [children, wanted] = [[...node.childNodes], [...fresh.childNodes]];
  children.forEach((child, i) => (wanted[i] ? update(child, wanted[i]) : child.remove()));
  node.append(...wanted.slice(children.length));
}

async function reload() {
  const response = await fetch(location.href);
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  showLocalTimes(page);
  update(main, page.querySelector("main"));
  drawCharts();
}

async function poll() {
  let rest = 0;
  try {
    if (!document.hidden) {
      const stamp = await (await fetch(stampAddress)).text();
      const began = performance.now();
      if (stamp !== main.dataset.stamp) await reload();
      rest = REST_FACTOR * (performance.now() - began);
      byId("offline").hidden = true;
    }
  } catch {
    byId("offline").hidden = false; // The page goes on if the server comes back.
  }
  setTimeout(poll, clamp(rest, ...POLL_MILLISECONDS));
}

showLocalTimes(main);
drawCharts();
if (stampAddress) poll();
