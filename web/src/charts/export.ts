import { download } from "@/lib/download";

const SVG = "http://www.w3.org/2000/svg";
const PADDING = 16;
const LINE_HEIGHT = 20;
const HEAD_HEIGHT = 74;
// The file may be opened where the page's font is missing, and a wider one stands in.
const OTHER_FONTS = 1.15;
const PIXEL_RATIO = 3;
const INHERITED = ["fill", "stroke", "font-size", "font-weight"];
// XML cannot hold these, though a JSON key can.
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** Saves the chart in `figure`, with its title and legend, as a file that needs no style sheet. */
export async function saveChart(figure: HTMLElement, kind: "svg" | "png"): Promise<void> {
  const markup = new XMLSerializer().serializeToString(standalone(figure)).replace(NOT_XML, "�");
  const svg = new Blob([markup], { type: "image/svg+xml" });
  const name = `${figure.getAttribute("aria-label")?.toLowerCase().slice(0, 80)}.${kind}`;
  download(name, kind === "svg" ? svg : await rasterise(svg));
}

function standalone(figure: HTMLElement): SVGElement {
  const chart = figure.querySelector<SVGSVGElement>("[data-plot] svg");
  if (!chart) throw new Error("The chart has not been drawn yet.");
  const { color, backgroundColor, fontFamily } = getComputedStyle(figure);
  const { title = "", caption = "" } = figure.dataset;
  // The page's heading names the run.
  const subject = document.querySelector("h1")?.textContent ?? "";
  const ruler = document.createElement("canvas").getContext("2d");
  if (!ruler) throw new Error("The browser cannot measure text.");
  const textWidth = (text: string, size: number, weight = 400) => {
    ruler.font = `${weight} ${size}px ${fontFamily}`;
    return ruler.measureText(text).width * OTHER_FONTS;
  };
  const lines = [textWidth(subject, 11), textWidth(title, 15, 600), textWidth(caption, 11)];
  const width = Math.max(chart.clientWidth, ...lines);

  const root = element("svg", { "font-family": fontFamily, fill: color });
  root.append(
    element("rect", { width: "100%", height: "100%", fill: backgroundColor }),
    element("text", { x: PADDING, y: 24, "font-size": 11, opacity: 0.7 }, subject),
    element("text", { x: PADDING, y: 44, "font-size": 15, "font-weight": 600 }, title),
    element("text", { x: PADDING, y: 62, "font-size": 11, opacity: 0.7 }, caption),
    placed(chart, PADDING, HEAD_HEIGHT),
  );

  let x = 0;
  let y = HEAD_HEIGHT + chart.clientHeight;
  const entries = figure.querySelectorAll("[data-legend] li");
  for (const entry of entries) {
    const label = entry.textContent ?? "";
    const swatch = entry.querySelector("svg");
    const entryWidth = textWidth(label, 11) + 40;
    if (x > 0 && x + entryWidth > width) [x, y] = [0, y + LINE_HEIGHT];
    if (swatch) root.append(placed(swatch, PADDING + x, y + 4));
    root.append(element("text", { x: PADDING + x + 26, y: y + 13, "font-size": 11 }, label));
    x += entryWidth;
  }

  const size = [Math.ceil(width) + 2 * PADDING, y + (entries.length ? LINE_HEIGHT : 0) + PADDING];
  root.setAttribute("width", `${size[0]}`);
  root.setAttribute("height", `${size[1]}`);
  root.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  return root;
}

/** A copy of `svg` with the theme's colours written into it. */
function placed(svg: SVGSVGElement, x: number, y: number): SVGElement {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const originals = svg.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((node, index) => {
    const style = getComputedStyle(originals[index] ?? node);
    for (const name of ["class", "style", "tabindex", "role"]) node.removeAttribute(name);
    for (const name of INHERITED) node.setAttribute(name, style.getPropertyValue(name));
  });
  const group = element("g", { transform: `translate(${x} ${y})` });
  group.append(...copy.childNodes);
  return group;
}

function element(name: string, attributes: Record<string, string | number>, text?: string) {
  const node = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, `${value}`);
  if (text) node.textContent = text;
  return node;
}

async function rasterise(svg: Blob): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode();
  URL.revokeObjectURL(image.src);
  const canvas = new OffscreenCanvas(image.width * PIXEL_RATIO, image.height * PIXEL_RATIO);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/png" });
}
