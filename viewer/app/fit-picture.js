// The server adds this script to a scorer's page. If the page is one drawing, it makes that fit.

{
  const drawings = document.querySelectorAll("body > svg");
  const drawing = drawings[0];
  if (drawings.length === 1 && drawing instanceof SVGSVGElement) {
    const { width, height } = drawing.getBoundingClientRect();
    if (!drawing.hasAttribute("viewBox")) drawing.setAttribute("viewBox", `0 0 ${width} ${height}`);
    document.body.style.margin = "0";
    Object.assign(drawing.style, { display: "block", width: "100vw", height: "100vh" });
  }
}
