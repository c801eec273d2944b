// The players, with their numbers for the turn. A click chooses whom to inspect.

import { byId, element, formatNumber, nameplate, setText } from "botdojo/dom.js";

const CROWD = 5;

export class Scoreboard {
  #table = byId("scoreboard");
  #series = [];
  #rows = [];

  constructor(header, onChoose) {
    this.header = header;
    this.onChoose = onChoose;
    this.#table.classList.toggle("crowded", header.players.length >= CROWD);
    this.fill([]);
  }

  /** One column for each series. */
  fill(series) {
    this.#series = series;
    this.#rows = this.header.players.map((player, seat) => {
      const badge = element("span");
      const who = element("span", { className: "who" }, ...nameplate(seat, player.bot), badge);
      const cells = series.map(() => element("td"));
      const row = element(
        "tr",
        { onclick: () => this.onChoose(seat) },
        element("td", {}, who),
        ...cells,
      );
      return { row, badge, cells };
    });
    const headings = ["", ...series.map(({ name }) => name)].map((name) => element("th", {}, name));
    this.#table.replaceChildren(
      element("thead", {}, element("tr", {}, ...headings)),
      element("tbody", {}, ...this.#rows.map(({ row }) => row)),
    );
  }

  /** `past` holds the marks so far. */
  show(index, chosen, past) {
    this.#rows.forEach(({ row, badge, cells }, seat) => {
      row.classList.toggle("chosen", seat === chosen);
      cells.forEach((cell, column) => {
        setText(cell, formatNumber(this.#series[column].values[index][seat]));
      });
      const own = past.filter((mark) => mark.seat === seat);
      row.classList.toggle("dead", own.some((mark) => mark.out));
      const [text, tone] = this.#standing(index, seat, own);
      badge.className = text ? `badge ${tone}` : "";
      setText(badge, text);
    });
  }

  /** A fault or a death from the moment it happens, and the rank once the game is over. */
  #standing(index, seat, marks) {
    const { players, turns } = this.header;
    const { status, rank } = players[seat];
    if (marks.some((mark) => mark.kind === "fault")) return [status, "danger"];
    if (index < turns.length - 1) return [marks.some((mark) => mark.out) ? "dead" : "", ""];
    if (rank > 1) return [`#${rank}`, ""];
    return players.filter((player) => player.rank === 1).length > 1
      ? ["draw", "info"]
      : ["won", "good"];
  }
}
