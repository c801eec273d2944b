// The results pages: draws their charts, and keeps them up with a run that is still going.

import { themeValue } from "botdojo/colors.js";

const POLL_MILLISECONDS = 1000;
const REST_FACTOR = 10; // A page rests this much longer than it took, to leave the cores to the games.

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

async function draw(chart) {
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

/** Replace the page's content with the server's, keeping the charts that are already drawn. */
async function reload() {
  const response = await fetch(location.href);
  if (!response.ok) return;
  const fresh = new DOMParser()
    .parseFromString(await response.text(), "text/html")
    .querySelector("main");
  for (const chart of fresh.querySelectorAll(".chart")) {
    const drawn = document.getElementById(chart.id);
    if (!drawn) continue;
    drawn.dataset.figure = chart.dataset.figure;
    drawn.style.height = chart.style.height;
    chart.replaceWith(drawn);
  }
  document.querySelector("main").replaceWith(fresh);
  drawCharts();
}

async function poll() {
  const began = performance.now();
  const typing = document.activeElement.matches("input");
  try {
    if (!document.hidden && !typing) {
      const stamp = await (await fetch(stampAddress)).text();
      if (stamp !== document.querySelector("main").dataset.stamp) await reload();
    }
  } catch {
    // The server has stopped. The page stays as it is, and goes on if it comes back.
  }
  setTimeout(poll, Math.max(POLL_MILLISECONDS, REST_FACTOR * (performance.now() - began)));
}

/** Absent from a saved page. */
const stampAddress = document.querySelector("main").dataset.watch;

drawCharts();
if (stampAddress) setTimeout(poll, POLL_MILLISECONDS);
