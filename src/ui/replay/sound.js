/* exported toggleSound, playClick, playKnock, playChime, playFanfare */
// Every sound is synthesized, so the page carries no audio files.

/** @type {AudioContext | null} Exists only while sound is on. */
let speaker = null;

/** @returns {boolean} whether sound is now on */
function toggleSound() {
  speaker?.close();
  speaker = speaker ? null : new AudioContext();
  return speaker !== null;
}

/**
 * One note that strikes and dies away. Times are in seconds.
 * @param {OscillatorType} type
 * @param {number} frequency
 * @param {number} delay
 * @param {number} length
 * @param {number} volume
 */
function strike(type, frequency, delay, length, volume) {
  if (!speaker) return;
  const start = speaker.currentTime + delay;
  const oscillator = new OscillatorNode(speaker, { type, frequency });
  const envelope = new GainNode(speaker, { gain: 0 });
  envelope.gain.setValueAtTime(0, start);
  envelope.gain.linearRampToValueAtTime(volume, start + 0.002);
  envelope.gain.exponentialRampToValueAtTime(0.001, start + length);
  oscillator.connect(envelope).connect(speaker.destination);
  oscillator.start(start);
  oscillator.stop(start + length);
}

/**
 * A tile on the table: brief, unrelated partials over a thud, never twice at quite the same pitch.
 * @param {number} delay seconds until the tile lands
 */
function playClick(delay) {
  const pitch = 0.92 + Math.random() * 0.16;
  strike("sine", 190, delay, 0.08, 0.3);
  for (const partial of [1250, 2130, 3370]) strike("triangle", partial * pitch, delay, 0.035, 0.16);
}

/** Two knocks on the table, for a pass. */
function playKnock() {
  for (const delay of [0, 0.14]) strike("triangle", 150, delay, 0.09, 0.45);
}

function playChime() {
  strike("sine", 659, 0, 0.4, 0.18);
  strike("sine", 880, 0.12, 0.7, 0.18);
}

/** A bugle call that climbs to a held major chord. */
function playFanfare() {
  [392, 523, 659, 784, 659].forEach((note, beat) => strike("sawtooth", note, beat * 0.13, 0.35, 0.12));
  for (const note of [262, 523, 659, 784, 1047]) strike("sawtooth", note, 0.7, 1.8, 0.07);
}
