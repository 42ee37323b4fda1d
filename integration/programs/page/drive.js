// Uses the report page as a person would, and replaces it with what was seen.
{
  const all = selector => [...document.querySelectorAll(selector)];
  const rows = () => all("#rows td.method").map(cell => cell.title);
  const sortBy = label => all("th button").find(button => button.textContent === label).click();
  const type = text => {
    const input = document.querySelector("#search");
    input.value = text;
    input.dispatchEvent(new Event("input"));
  };
  const widestInEachRow = () => {
    const byRow = Map.groupBy(all(".box"), box => box.offsetTop);
    return [...byRow.values()].map(row => row.reduce((a, b) => (a.offsetWidth >= b.offsetWidth ? a : b)));
  };

  const seen = { firstRow: rows()[0], images: all("img").length };
  seen.widestByRow = widestInEachRow().slice(0, 5).map(box => box.title.split(": ")[0]);
  sortBy("Calls");
  seen.mostCalls = rows()[0];
  sortBy("Calls");
  seen.fewestCalls = rows()[0];
  type("PLANTED");
  seen.matchingBoxes = all(".searching .box.match").length;
  seen.matchingRows = rows();
  seen.shownName = all("#rows td.method")[0].textContent;
  all("#rows td.method button")[0].click();
  seen.callers = all("#callers > ul > li").map(item => item.title);
  type("");
  widestInEachRow()[3].click();
  seen.fadedWhenZoomed = all(".box.above").length;
  document.querySelector("#reset").click();
  seen.fadedAfterReset = all(".box.above").length;

  document.body.replaceChildren(Object.assign(document.createElement("pre"), { textContent: JSON.stringify(seen) }));
}
