// Shows a race's timeline, and keeps the result back until it ends. Each path is a list of [time, laps run, track].
"use strict";
(() => {
  const reveal = () => document.documentElement.classList.remove("unseen");
  document.getElementById("reveal").addEventListener("click", () => {
    reveal();
    document.querySelector(".spoiler").focus();
  });
  const figure = document.getElementById("replay");
  if (!figure) return reveal();
  const paths = JSON.parse(figure.dataset.paths);
  const calls = JSON.parse(figure.dataset.calls).sort((a, b) => a[0] - b[0]);
  const laps = Number(figure.dataset.laps);
  const button = document.getElementById("play");
  const slider = figure.querySelector("input");
  const legend = figure.querySelector(".legend");
  const HALF_STRAIGHT = 165;
  const SECONDS = Math.max(24, 6 * calls.length);
  const laneWidth = 24;

  // Each straight and each turn is a quarter of a lap. The line is where the near straight begins.
  function place(run, lane) {
    const radius = 28 + (Math.min(lane, 5.2) - 0.5) * laneWidth;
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

  // A screen reader would say a text again each time that it is set.
  function write(element, text) {
    if (element.textContent !== text) element.textContent = text;
  }

  let time = 0;
  let frame = null;

  function draw() {
    const chariots = Object.entries(paths).map(([lane, path]) => {
      const [, run, track] = at(path, time);
      const [stopped, end] = path[path.length - 1];
      const home = run >= laps;
      return { lane, run, track, home, wrecked: end < laps && time >= stopped, rank: home ? end + 1 : run };
    });
    for (const { lane, run, track, home, wrecked } of chariots) {
      const [x, y, heading] = place(run, track);
      const chariot = figure.querySelector(`[data-lane="${lane}"]`);
      chariot.setAttribute("transform", `translate(${x} ${y})`);
      chariot.firstElementChild.setAttribute("transform", `rotate(${heading})`);
      chariot.classList.toggle("wrecked", wrecked);
      const end = legend.querySelector(`[data-for="${lane}"] em`);
      write(end, home || wrecked ? end.dataset.end : "");
    }
    chariots.sort((a, b) => a.wrecked - b.wrecked || b.rank - a.rank).forEach(({ lane }, position) => {
      const item = legend.querySelector(`[data-for="${lane}"]`);
      if (legend.children[position] !== item) legend.insertBefore(item, legend.children[position]);
    });
    const furthest = Math.max(...chariots.map(({ run }) => run));
    const lap = `${Math.min(laps, Math.floor(furthest) + 1)} / ${laps}`;
    figure.querySelectorAll(".egg").forEach((egg, number) => egg.classList.toggle("down", furthest >= number + 1));
    write(figure.querySelector(".lap"), lap);
    const said = calls.filter(([when]) => time > 0 && when <= time).map(([, words]) => words);
    const call = figure.querySelector(".call");
    write(call, said.pop() ?? (time ? "" : call.dataset.before));
    write(figure.querySelector(".earlier"), said.pop() ?? "");
    write(button, button.dataset[frame !== null ? "pause" : time > 0 && time < 1 ? "resume" : "play"]);
    slider.value = time;
    slider.setAttribute("aria-valuetext", `${slider.dataset.lap} ${lap}`);
    if (time >= 1) reveal();
  }

  function stopAt(moment) {
    cancelAnimationFrame(frame);
    [frame, time] = [null, moment];
    draw();
  }

  function play(from) {
    stopAt(from);
    figure.scrollIntoView({ block: "nearest" });
    const began = performance.now() - from * SECONDS * 1000;
    (function step() {
      time = Math.min(1, (performance.now() - began) / (SECONDS * 1000));
      frame = time < 1 ? requestAnimationFrame(step) : null;
      draw();
    })();
  }

  button.addEventListener("click", () => (frame === null ? play(time % 1) : stopAt(time)));
  document.getElementById("restart").addEventListener("click", () => play(0));
  slider.addEventListener("input", () => stopAt(Number(slider.value)));
  slider.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 0.02, ArrowUp: 0.02, ArrowLeft: -0.02, ArrowDown: -0.02 }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    stopAt(Math.min(1, Math.max(0, time + step)));
  });
  document.addEventListener("visibilitychange", () => document.hidden && stopAt(time));
  window.addEventListener("pageshow", () => stopAt(time));
  stopAt(0);
  figure.hidden = false;
})();
