// Sounds, made on the spot. They are off until the visitor turns them on.

import { recall, remember } from "../client/storage.js";

let context = null;

export const isSoundOn = () => recall("sound") === true;
export const setSound = (on) => remember("sound", on);

/** Starts a note that slides between two pitches, and returns the function that ends it. */
function voice(type, from, to, brightness) {
  if (!isSoundOn() || navigator.userActivation?.hasBeenActive === false) return () => {};
  context ??= new AudioContext();
  const now = context.currentTime;
  const source = new OscillatorNode(context, { type, frequency: from });
  const mouth = new BiquadFilterNode(context, { frequency: brightness / 3, Q: 6 });
  const volume = new GainNode(context, { gain: 0 });
  source.frequency.setTargetAtTime(to, now, 0.12);
  mouth.frequency.setTargetAtTime(brightness, now, 0.15);
  volume.gain.setTargetAtTime(0.18, now, 0.02);
  source.connect(mouth).connect(volume).connect(context.destination);
  source.start();
  return (after = 0) => {
    const end = context.currentTime + after;
    source.frequency.setTargetAtTime(from, end, 0.2);
    volume.gain.setTargetAtTime(0, end, 0.06);
    source.stop(end + 0.5);
  };
}

export const startMoo = () => voice("sawtooth", 105, 142, 720);
export const moo = () => startMoo()(0.6);
export const tap = () => voice("triangle", 330, 220, 3000)(0.03);
export const chime = () => voice("sine", 660, 990, 6000)(0.16);
