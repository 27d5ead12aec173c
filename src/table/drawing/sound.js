// Every sound is synthesized, so the page carries no audio files.

import { byId } from "./dom.js";
import { onDevice } from "./storage.js";

/** @type {AudioContext | null} Made at the first sound, as a browser allows none before the page is touched. */
let audio = null;
let isSoundOn = false;

/** @param {boolean} isOn */
function setSound(isOn) {
  isSoundOn = isOn;
  byId("sound").classList.toggle("active", isOn);
  byId("sound").setAttribute("aria-pressed", String(isOn));
}

/** The choice is remembered. */
export function switchSound() {
  setSound(!isSoundOn);
  onDevice.set("sound", isSoundOn);
  playClick(0);
}

/** @param {boolean} byDefault whether it is on for someone who has never chosen */
export function setUpSound(byDefault) {
  setSound(onDevice.get("sound") ?? byDefault);
  byId("sound").onclick = switchSound;
  // A phone lets sound start, or start again after a sleep, only during a tap.
  document.addEventListener("click", () => {
    if (!isSoundOn) return;
    audio ??= new AudioContext();
    audio.resume();
  });
}

/**
 * One note that starts sharply and fades. Times are in seconds.
 * @param {OscillatorType} type
 * @param {number} frequency
 * @param {number} delay
 * @param {number} length
 * @param {number} volume
 */
function playNote(type, frequency, delay, length, volume) {
  if (!isSoundOn || navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  const start = audio.currentTime + delay;
  const oscillator = new OscillatorNode(audio, { type, frequency });
  const envelope = new GainNode(audio, { gain: 0 });
  envelope.gain.setValueAtTime(0, start);
  envelope.gain.linearRampToValueAtTime(volume, start + 0.002);
  envelope.gain.exponentialRampToValueAtTime(0.001, start + length);
  oscillator.connect(envelope).connect(audio.destination);
  oscillator.start(start);
  oscillator.stop(start + length);
}

/**
 * A tile hitting the table: three short high notes over a low one, at a slightly random pitch.
 * @param {number} delay seconds until the tile lands
 */
export function playClick(delay) {
  const pitch = 0.92 + Math.random() * 0.16;
  playNote("sine", 190, delay, 0.08, 0.3);
  for (const frequency of [1250, 2130, 3370]) playNote("triangle", frequency * pitch, delay, 0.035, 0.16);
}

/** Two knocks on the table, for a pass. */
export function playKnock() {
  for (const delay of [0, 0.14]) playNote("triangle", 150, delay, 0.09, 0.45);
}

/** Tiles stirred on the table. */
export function playShuffle() {
  for (let nth = 0; nth < 9; nth += 1) playNote("triangle", 900 + Math.random() * 1800, nth * 0.055, 0.04, 0.1);
}

/** A tile pulled from the boneyard. */
export function playSlide() {
  playNote("triangle", 620, 0, 0.06, 0.12);
  playNote("triangle", 830, 0.07, 0.06, 0.1);
}

/** @param {number} delay seconds until the tile is slammed down */
export function playSlam(delay) {
  playNote("sine", 70, delay, 0.35, 0.6);
  playClick(delay);
}

/** Mute stops this too. Safari cannot vibrate. */
export function vibrate() {
  if (isSoundOn && navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.(150);
}

/** The player's turn has come, or is about to run out. */
export function playBell() {
  playNote("sine", 988, 0, 0.3, 0.14);
}

export function playChime() {
  playNote("sine", 659, 0, 0.4, 0.18);
  playNote("sine", 880, 0.12, 0.7, 0.18);
}

/**
 * Five quick notes, then a long major chord.
 * @param {number} delay
 */
export function playFanfare(delay) {
  [392, 523, 659, 784, 659].forEach((note, index) => playNote("sawtooth", note, delay + index * 0.13, 0.35, 0.12));
  for (const note of [262, 523, 659, 784, 1047]) playNote("sawtooth", note, delay + 0.7, 1.8, 0.07);
}

/** A run up two octaves, and the chord at its top twice. */
export function playVictory() {
  [262, 330, 392, 523, 659, 784].forEach((note, index) => playNote("square", note, index * 0.09, 0.25, 0.06));
  for (const [delay, length] of [[0.6, 0.25], [0.85, 2]]) {
    for (const note of [523, 659, 784, 1047]) playNote("sawtooth", note, delay, length, 0.07);
  }
}
