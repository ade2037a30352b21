// Moves each threshold explorer between points that Python worked out. It computes no rate.
document.querySelectorAll(".rocteach .explorer").forEach((figure) => {
  const part = (selector) => figure.querySelector(selector);
  const slider = part("input");
  if (!slider || figure.awake) return;
  figure.awake = true;
  const lower = figure.dataset.lower === "1";
  const points = JSON.parse(figure.dataset.points);
  if (!lower) points.reverse();

  function show(index) {
    const { place: [x, across, down], texts } = points[index];
    slider.value = index;
    slider.setAttribute("aria-valuetext", texts[0]);
    part(".handle").setAttribute("transform", `translate(${20 + 3 * x} 0)`);
    part(".veil").setAttribute("x", lower ? x : 0);
    part(".veil").setAttribute("width", lower ? 100 - x : x);
    part(".dot").setAttribute("cx", across);
    part(".dot").setAttribute("cy", down);
    figure.querySelectorAll("[data-text]").forEach((cell) => {
      cell.textContent = texts[cell.dataset.text];
    });
  }

  function drag(event) {
    const box = part(".track").getBoundingClientRect();
    const x = (100 * (event.clientX - box.left)) / box.width;
    const gaps = points.map((point) => Math.abs(point.place[0] - x));
    // Where several thresholds share a place at an end of the axis, take the outermost.
    const nearest = Math.min(...gaps);
    show(x < 50 ? gaps.indexOf(nearest) : gaps.lastIndexOf(nearest));
  }

  const scores = part(".scores");
  scores.addEventListener("pointerdown", (event) => {
    scores.setPointerCapture(event.pointerId);
    drag(event);
  });
  scores.addEventListener("pointermove", (event) => {
    if (scores.hasPointerCapture(event.pointerId)) drag(event);
  });
  slider.addEventListener("input", () => show(Number(slider.value)));
  slider.addEventListener("keydown", (event) => event.stopPropagation()); // or JupyterLab takes it
  slider.disabled = false;
  part(".hint").hidden = false;
  show(Number(slider.value));
});
