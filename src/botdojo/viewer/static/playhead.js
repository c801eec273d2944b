// Where in the replay we are, and how that moves with time.

import { clamp } from "botdojo/dom.js";

export const SPEEDS = [0.125, 0.25, 0.5, 1, 2, 4, 8, 16];

const STEP_SECONDS = 0.12;
const LONGEST_TICK_SECONDS = 0.1; // After a stall, go on from where we were.

export class Playhead {
  /** In frames. At 6.3, frame 7 is shown, its shapes 30% of the way from their places in 6. */
  position = 0;
  playing = false;
  speed = 1;
  /** Where a paused playhead comes to rest. */
  #target = 0;

  constructor(last, framesPerSecond) {
    this.last = last;
    this.framesPerSecond = framesPerSecond;
  }

  get index() {
    return Math.ceil(this.position);
  }

  get progress() {
    return 1 - (this.index - this.position);
  }

  get moving() {
    return this.playing || this.position !== this.#target;
  }

  play() {
    if (this.position >= this.last) this.seek(0);
    this.playing = true;
  }

  pause() {
    if (this.playing) this.#target = this.index;
    this.playing = false;
  }

  seek(index) {
    this.playing = false;
    this.position = this.#target = clamp(index, 0, this.last);
  }

  /** A single step glides; a longer one jumps. */
  step(frames) {
    this.pause();
    this.seek(this.#target + (Math.abs(frames) > 1 ? frames : 0));
    if (Math.abs(frames) === 1) this.#target = clamp(this.#target + frames, 0, this.last);
  }

  /** Let time pass, unless that would reach a frame that `isLoaded` denies. */
  advance(seconds, isLoaded) {
    const rate = this.playing ? this.framesPerSecond * this.speed : 1 / STEP_SECONDS;
    const stride = rate * Math.min(seconds, LONGEST_TICK_SECONDS);
    const goal = this.playing ? this.last : this.#target;
    const left = goal - this.position;
    const next = Math.abs(left) <= stride ? goal : this.position + Math.sign(left) * stride;
    if (!this.playing || isLoaded(Math.ceil(next))) this.position = next;
    if (this.playing && this.position === this.last) this.seek(this.last);
  }
}
