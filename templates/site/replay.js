// Moves the chariots of a race page round the spina. Each path is a list of [time, laps run, lane].
"use strict";
(() => {
  const figure = document.getElementById("replay");
  const paths = JSON.parse(figure.dataset.paths);
  const laps = Number(figure.dataset.laps);
  const button = figure.querySelector("button");
  const slider = figure.querySelector("input");
  const HALF_STRAIGHT = 165;
  const SECONDS = 8 + 3 * laps;
  const laneWidth = Math.min(27, 120 / Math.max(...Object.values(paths).flat().map((point) => point[2])));

  // Each straight and each turn is a quarter of a lap. The line is where the near straight begins.
  function place(run, lane) {
    const radius = 22 + (lane - 0.5) * laneWidth;
    const quarters = (((run % 1) + 1) % 1) * 4;
    const way = quarters % 1;
    const side = quarters < 2 ? 1 : -1;
    const heading = side > 0 ? 0 : 180;
    if (quarters % 2 < 1) return [side * HALF_STRAIGHT * (2 * way - 1), side * radius, heading];
    const angle = Math.PI * way;
    return [side * (HALF_STRAIGHT + radius * Math.sin(angle)), side * radius * Math.cos(angle), heading - 180 * way];
  }

  function at(path, time) {
    const next = path.findIndex((point) => point[0] > time);
    if (next < 0) return path[path.length - 1];
    const [from, to] = [path[next - 1], path[next]];
    const share = (time - from[0]) / (to[0] - from[0]);
    return from.map((value, i) => value + share * (to[i] - value));
  }

  function draw() {
    const time = Number(slider.value);
    let furthest = 0;
    for (const [lane, path] of Object.entries(paths)) {
      const [, run, track] = at(path, time);
      const [x, y, heading] = place(run, track);
      const [stopped, end] = path[path.length - 1];
      const chariot = figure.querySelector(`[data-lane="${lane}"]`);
      chariot.setAttribute("transform", `translate(${x} ${y})`);
      chariot.firstElementChild.setAttribute("transform", `rotate(${heading})`);
      chariot.classList.toggle("wrecked", end < laps && time >= stopped);
      furthest = Math.max(furthest, run);
    }
    figure.querySelectorAll(".egg").forEach((egg, lap) => egg.classList.toggle("down", furthest >= lap + 1));
    figure.querySelector(".lap").textContent = `${Math.min(laps, Math.floor(furthest) + 1)} / ${laps}`;
  }

  let frame = null;
  function pause() {
    cancelAnimationFrame(frame);
    frame = null;
    button.textContent = button.dataset.play;
  }

  function play() {
    const began = performance.now() - (Number(slider.value) % 1) * SECONDS * 1000;
    button.textContent = button.dataset.pause;
    (function step() {
      slider.value = Math.min(1, (performance.now() - began) / (SECONDS * 1000));
      draw();
      if (Number(slider.value) < 1) frame = requestAnimationFrame(step);
      else pause();
    })();
  }

  button.addEventListener("click", () => (frame === null ? play() : pause()));
  slider.addEventListener("input", () => {
    pause();
    draw();
  });
  pause();
  draw();
  figure.hidden = false;
})();
