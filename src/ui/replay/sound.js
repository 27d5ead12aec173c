/* exported toggleSound, playClick, playKnock, playChime, playFanfare */
// Every sound is synthesized, so the page carries no audio files.

/** @type {AudioContext | null} Exists only while sound is on. */
let audio = null;

/** @returns {boolean} whether sound is now on */
function toggleSound() {
  audio?.close();
  audio = audio ? null : new AudioContext();
  return audio !== null;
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
  if (!audio) return;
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
function playClick(delay) {
  const pitch = 0.92 + Math.random() * 0.16;
  playNote("sine", 190, delay, 0.08, 0.3);
  for (const frequency of [1250, 2130, 3370]) playNote("triangle", frequency * pitch, delay, 0.035, 0.16);
}

/** Two knocks on the table, for a pass. */
function playKnock() {
  for (const delay of [0, 0.14]) playNote("triangle", 150, delay, 0.09, 0.45);
}

function playChime() {
  playNote("sine", 659, 0, 0.4, 0.18);
  playNote("sine", 880, 0.12, 0.7, 0.18);
}

/** Five quick notes, then a long major chord. */
function playFanfare() {
  [392, 523, 659, 784, 659].forEach((note, index) => playNote("sawtooth", note, index * 0.13, 0.35, 0.12));
  for (const note of [262, 523, 659, 784, 1047]) playNote("sawtooth", note, 0.7, 1.8, 0.07);
}
