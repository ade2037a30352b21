// Reads a typed answer, and looks it up in the bands that Python worked out.
document.querySelectorAll(".attempt[hidden]").forEach((form) => {
  const { bands, leads, unknown, unreadable } = JSON.parse(form.dataset.judge);
  const status = form.querySelector("[role=status]");

  function value(text) {
    const number = "([+-]?(?:\\d+\\.?\\d*|\\.\\d+)(?:e[+-]?\\d+)?)";
    const found = text.match(new RegExp(`^${number}(?:/${number})?(%?)$`, "i"));
    return found ? found[1] / (found[2] ?? 1) / (found[3] ? 100 : 1) : NaN;
  }

  function judge(typed) {
    const text = typed.normalize("NFKC").replace(/\s/g, "").replace(/[−–]/g, "-").replace("⁄", "/");
    // A comma may mark thousands or decimals, so the reader gets the kinder reading.
    const readings = [text.replace(/,(?=\d{3}(?!\d))/g, ""), text.replace(/,/g, ".")];
    const values = readings.map(value).filter(Number.isFinite);
    if (!values.length) return ["unanswered", unreadable];
    const band = bands.find(([low, high]) => values.some((x) => low <= x && x <= high));
    return band ? band.slice(2) : ["wrong", unknown];
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const [verdict, text] = judge(form.elements.answer.value);
    status.className = verdict;
    status.firstElementChild.textContent = leads[verdict];
    status.lastElementChild.textContent = text;
  });
  form.hidden = false;
});
