// What one bot thought on one turn: its effort, its score by term, and all that it wrote.

import { byId, element, formatNumber, nameplate, setText } from "botdojo/dom.js";

const MAX_TERMS = 64;

export class Inspector {
  #name = null;
  #terms = "";

  /** `suffix` ends the ids of its column: a bot that is compared has a second one. */
  constructor(suffix) {
    this.part = (id) => byId(id + suffix);
  }

  show(seat, player, thought, { milliseconds, failed }) {
    if (this.#name !== `${seat} ${player.bot}`) {
      this.#name = `${seat} ${player.bot}`;
      this.part("inspected").replaceChildren(...nameplate(seat, player.bot));
      for (const section of this.part("thought").querySelectorAll("details")) section.hidden = true;
    }
    const effort = [
      typeof milliseconds === "number" && `${formatNumber(milliseconds)} ms`,
      thought.nodes > 0 && `${formatNumber(thought.nodes)} nodes`,
      player.worst_ms > 0 && `slowest turn ${formatNumber(player.worst_ms)} ms`,
      player.peak_mb > 0 && `at most ${formatNumber(player.peak_mb)} MB`,
    ];
    const trouble = [
      failed && `${player.status}: ${player.reason}`,
      thought.skipped > 0 && `Malformed overlay lines skipped: ${thought.skipped}`,
      thought.capped &&
        "This bot had filled its room for logs and overlays. botdojo rerun can draw this turn.",
    ];
    setText(this.part("effort"), effort.filter(Boolean).join(" · "));
    setText(this.part("trouble"), trouble.filter(Boolean).join("\n"));
    this.#showTerms(thought.terms);
    this.#showText("log", thought.log || (failed ? player.stderr : ""));
    this.#showText("reply", thought.reply);
    this.#showText("input", thought.input);
  }

  #showTerms(terms) {
    if (terms.length > 0) this.#reveal("terms");
    if (String(terms) === this.#terms) return;
    this.#terms = String(terms);
    this.part("terms").replaceChildren(...termRows(terms));
  }

  #showText(id, text) {
    if (text) this.#reveal(id);
    setText(this.part(id), text.trimEnd() || " ");
  }

  /** A section appears when the bot first uses it, and stays, so that the panel keeps still. */
  #reveal(id) {
    this.part(id).closest("details").hidden = false;
  }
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
