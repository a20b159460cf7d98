import { textWidth } from "./text";

const HEIGHT = 12;
const GAP = 12;

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function inside(a: Box, area: Box): boolean {
  const across = a.x >= area.x && a.x + a.width <= area.x + area.width;
  return across && a.y >= area.y && a.y + a.height <= area.y + area.height;
}

/** Finds each label a free spot beside its point. Earlier ones win; the rest may go without. */
export function placeLabels<T extends { label: string; x: number; y: number }>(
  items: T[],
  area: Box,
): { item: T; x: number; y: number }[] {
  const taken: Box[] = items.map(({ x, y }) => ({ x: x - 6, y: y - 6, width: 12, height: 12 }));
  return items.flatMap((item) => {
    const width = textWidth(item.label, 11);
    const spot = [0, -9, 9, -15, 15]
      .flatMap((rise) => [item.x + GAP, item.x - GAP - width].map((x) => ({ x, rise })))
      .map(({ x, rise }) => ({ x, y: item.y - HEIGHT / 2 + rise, width, height: HEIGHT }))
      .find((box) => inside(box, area) && !taken.some((other) => overlap(box, other)));
    if (!spot) return [];
    taken.push(spot);
    return [{ item, x: spot.x, y: spot.y + HEIGHT - 2 }];
  });
}
