/**
 * Short tones, for people who are not looking at the screen. Browsers keep a page silent until its first
 * tap or key press; sound starts by itself from then on.
 */

const MIDDLE_C = 261.63;
const PENTATONIC = [0, 2, 4, 7, 9]; // semitones; any run of these sounds pleasant
const VOLUME = 0.2;

/** @type {AudioContext | undefined} */
let context;

function audio() {
  context ??= new AudioContext();
  if (context.state !== "running") void context.resume();
  return context;
}

for (const gesture of ["click", "keydown"]) addEventListener(gesture, audio, { capture: true });

/**
 * One note of a rising scale.
 * @param {number} step 0 is middle C, and five steps make an octave.
 * @param {{delay?: number, seconds?: number}} [timing]
 */
export function note(step, { delay = 0, seconds = 0.18 } = {}) {
  const output = audio();
  // Notes queued on a silenced page would all sound at once on the first tap.
  if (output.state !== "running") return;
  const octave = Math.floor(step / PENTATONIC.length);
  const frequency = MIDDLE_C * 2 ** (octave + PENTATONIC[step - octave * PENTATONIC.length] / 12);
  const start = output.currentTime + delay;
  const oscillator = new OscillatorNode(output, { frequency, type: "triangle" });
  const envelope = new GainNode(output, { gain: 0 });
  envelope.gain.setValueAtTime(0, start);
  envelope.gain.linearRampToValueAtTime(VOLUME, start + 0.01);
  envelope.gain.exponentialRampToValueAtTime(0.001, start + seconds);
  oscillator.connect(envelope).connect(output.destination);
  oscillator.addEventListener("ended", () => envelope.disconnect());
  oscillator.start(start);
  oscillator.stop(start + seconds);
}

const TUNES = {
  prompt: [8, 8], // do something now: turn your head, turn back
  success: [5, 7, 10],
  failure: [2, 0, -2],
};

/** @param {keyof typeof TUNES} name */
export function play(name) {
  TUNES[name].forEach((step, index) => note(step, { delay: index * 0.12, seconds: 0.25 }));
}
