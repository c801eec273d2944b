// Where the player's data comes from: the server, or the saved page itself. See viewer/reel.py.

import { byId } from "botdojo/dom.js";

const KEPT_CHUNKS = 48;

const embedded = byId("parts") && JSON.parse(byId("parts").textContent);

export async function loadPart(name, fingerprint = "") {
  if (embedded) {
    const packed = await fetch(`data:;base64,${embedded[name]}`);
    return new Response(packed.body.pipeThrough(new DecompressionStream("gzip"))).json();
  }
  const response = await fetch(`${name}?of=${fingerprint}`).catch(() => {
    throw new Error("The viewer has stopped. Run botdojo view again.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** One item for each frame, loaded a chunk at a time around where the player is. */
export class Track {
  #chunks = new Map();
  #wanted = [];
  #loading = false;

  /** `prepare` completes each item as it arrives; `onLoad` and `onError` follow each chunk. */
  constructor(name, header, { prepare, onLoad, onError }) {
    Object.assign(this, { name, prepare, onLoad, onError });
    this.fingerprint = header.fingerprint;
    this.size = header.chunk;
    this.count = Math.ceil(header.turns.length / header.chunk);
  }

  /** The frame's item, or undefined while it is on its way. */
  at(index) {
    return this.#chunks.get(Math.floor(index / this.size))?.[index % this.size];
  }

  /** Load a frame, then so many chunks after it and one before. Replaces any earlier wish. */
  want(index, ahead) {
    const here = Math.floor(index / this.size);
    const onward = Array.from({ length: ahead }, (_, step) => here + step + 1);
    this.#wanted = [here, ...onward, here - 1].filter((chunk) => chunk >= 0 && chunk < this.count);
    if (!this.#loading) this.#load();
  }

  async #load() {
    const missing = () => this.#wanted.find((chunk) => !this.#chunks.has(chunk));
    this.#loading = true;
    try {
      for (let chunk = missing(); chunk !== undefined; chunk = missing()) {
        const items = await loadPart(`${this.name}/${chunk}`, this.fingerprint);
        this.#chunks.set(chunk, items.map(this.prepare));
        if (this.#chunks.size > KEPT_CHUNKS) this.#chunks.delete(this.#chunks.keys().next().value);
        this.onLoad();
      }
    } catch (error) {
      this.onError(error);
    }
    this.#loading = false;
  }
}
