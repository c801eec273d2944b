// What one bot thought on one turn: its effort, its score by term, and all that it wrote.

import { byId, element, formatNumber, nameplate, setText } from "botdojo/dom.js";

const MAX_TERMS = 64;

export class Inspector {
  #seat = null;
  #terms = "";

  constructor(header) {
    this.players = header.players;
  }

  show(seat, thought, { milliseconds, failed }) {
    const player = this.players[seat];
    if (seat !== this.#seat) {
      this.#seat = seat;
      byId("inspected").replaceChildren(...nameplate(seat, player.bot));
      for (const section of byId("inspector").querySelectorAll("details")) section.hidden = true;
    }
    const effort = [
      typeof milliseconds === "number" && `${formatNumber(milliseconds)} ms`,
      thought.nodes > 0 && `${formatNumber(thought.nodes)} nodes`,
      player.worst_ms > 0 && `slowest turn ${formatNumber(player.worst_ms)} ms`,
    ];
    const trouble = [
      failed && `${player.status}: ${player.reason}`,
      thought.skipped > 0 && `Malformed overlay lines skipped: ${thought.skipped}`,
      thought.capped &&
        "This bot had filled its room for logs and overlays. botdojo rerun can draw this turn.",
    ];
    setText(byId("effort"), effort.filter(Boolean).join(" · "));
    setText(byId("trouble"), trouble.filter(Boolean).join("\n"));
    this.#showTerms(thought.terms);
    showText("log", thought.log || (failed ? player.stderr : ""));
    showText("reply", thought.reply);
    showText("input", thought.input);
  }

  #showTerms(terms) {
    if (terms.length > 0) reveal("terms");
    if (String(terms) === this.#terms) return;
    this.#terms = String(terms);
    byId("terms").replaceChildren(...termRows(terms));
  }
}

/** A section appears when the bot first uses it, and stays, so that the panel keeps still. */
function reveal(id) {
  byId(id).closest("details").hidden = false;
}

function showText(id, text) {
  if (text) reveal(id);
  setText(byId(id), text.trimEnd() || " ");
}

/** A bar for each term, to the right of a common zero or to its left, and then their sum. */
function termRows(terms) {
  if (terms.length === 0) return [];
  const shown = terms.slice(0, MAX_TERMS);
  const low = Math.min(0, ...shown.map(([, value]) => value));
  const high = Math.max(0, ...shown.map(([, value]) => value));
  const percent = (length) => `${(100 * length) / (high - low || 1)}%`;
  const row = (name, bar, value, className = "") =>
    element(
      "tr",
      { className },
      element("td", { className: "name", title: name }, name),
      element("td", {}, bar),
      element("td", { title: String(value) }, formatNumber(value)),
    );
  const rows = shown.map(([name, value]) => {
    const bar = element("div", { className: value < 0 ? "term negative" : "term" });
    bar.style.marginLeft = percent(Math.min(value, 0) - low);
    bar.style.width = percent(Math.abs(value));
    return row(name, bar, value);
  });
  const total = terms.reduce((sum, [, value]) => sum + value, 0);
  return [...rows, row("total", "", total, "total")];
}
