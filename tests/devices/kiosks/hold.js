// A result leaves the screen after a few seconds, which a busy machine can miss. So the page's time stands
// still in the states that a test holds.
(states) => {
  const installed = "heldStates" in window;
  window.heldStates = states;
  if (installed) return;
  const real = performance.now.bind(performance);
  let last = real();
  let lost = 0;
  performance.now = () => {
    const now = real();
    if (window.heldStates.includes(document.getElementById("stage")?.dataset.state)) lost += now - last;
    last = now;
    return now - lost;
  };
};
