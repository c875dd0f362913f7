// The server adds this script to a scorer's page. If the page has one drawing, it makes that fit.

{
  /**
   * @param {SVGSVGElement} drawing
   * @returns {string} The part of the drawing that its author meant to be seen.
   */
  const viewOf = (drawing) => {
    const { x, y, width, height } = drawing.getBBox();
    const [across, down] = [drawing.width.baseVal, drawing.height.baseVal];
    const hasSize = [across, down].every((length) => length.unitType !== SVGLength.SVG_LENGTHTYPE_PERCENTAGE);
    return (hasSize ? [0, 0, across.value, down.value] : [x, y, width, height]).join(" ");
  };

  const fit = () => {
    const drawings = document.querySelectorAll("svg:not(svg svg)");
    const [drawing] = drawings;
    // A frame has no size until the page around it is laid out, and until then nothing can be measured.
    if (drawings.length !== 1 || !(drawing instanceof SVGSVGElement) || innerHeight === 0) return;
    if (!drawing.hasAttribute("viewBox")) drawing.setAttribute("viewBox", viewOf(drawing));
    for (let holder = drawing.parentElement; holder; holder = holder.parentElement) {
      Object.assign(holder.style, { width: "auto", height: "auto", minWidth: "0", minHeight: "0", marginBlock: "0" });
    }
    document.body.style.margin = "0";
    // With a drawing as tall as the frame, the rest of the page is just what does not fit.
    Object.assign(drawing.style, { display: "block", boxSizing: "border-box", width: "100%", height: `${innerHeight}px` });
    const rest = (document.scrollingElement?.scrollHeight ?? 0) - innerHeight;
    drawing.style.height = `${Math.max(innerHeight - rest, innerHeight / 2)}px`;
  };
  for (const event of ["load", "resize"]) addEventListener(event, fit);
  fit();
}
