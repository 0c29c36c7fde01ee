// Thousands of dots of one colour, as one image. A canvas with no GPU takes a whole frame to fill them one
// at a time, and a tenth of that to add up their pixels.

/** The markers that can be painted so, each as a distance from its centre. */
export const DISTANCES: Record<string, (across: number, down: number) => number> = {
  circle: Math.hypot,
  square: (across, down) => Math.max(Math.abs(across), Math.abs(down)),
};

export interface Dots {
  marker: string;
  /** In the canvas's own units. */
  x: ArrayLike<number>;
  y: ArrayLike<number>;
  size(row: number): number;
  /** Red, green and blue in the three high bytes, as Bokeh keeps a colour. */
  colour: number;
  alpha: number;
  /** The width of a ring's line, or 0 for a solid dot. */
  ring: number;
}

interface Stamp {
  /** Each pixel's place in the image, from the dot's centre, and how opaque it is. */
  offsets: Int32Array;
  opacities: Float32Array;
}

let scratch: CanvasRenderingContext2D | null = null;
// Kept between paints, since a new one each time would soon stop the page to collect the old.
let memory = new Uint8ClampedArray();

export function paintDots(context: CanvasRenderingContext2D, rows: number[], dots: Dots): void {
  const { a: scale, e: shiftX, f: shiftY } = context.getTransform();
  const { canvas } = context;
  const across = (row: number) => Math.floor(scale * dots.x[row] + shiftX);
  const down = (row: number) => Math.floor(scale * dots.y[row] + shiftY);
  const shown: number[] = [];
  let [left, right, top, bottom, largest] = [Infinity, 0, Infinity, 0, 0];
  for (const row of rows) {
    const x = across(row);
    const y = down(row);
    if (!(x >= 0 && x < canvas.width && y >= 0 && y < canvas.height)) continue;
    shown.push(row);
    left = Math.min(left, x);
    right = Math.max(right, x);
    top = Math.min(top, y);
    bottom = Math.max(bottom, y);
    largest = Math.max(largest, dots.size(row));
  }
  scratch ??= document.createElement("canvas").getContext("2d");
  if (!scratch || !shown.length) return;

  const margin = Math.ceil((scale * (largest + dots.ring)) / 2);
  const [width, height] = [right - left + 1 + 2 * margin, bottom - top + 1 + 2 * margin];
  if (memory.length < 4 * width * height) memory = new Uint8ClampedArray(4 * width * height);
  const pixels = memory.subarray(0, 4 * width * height).fill(0);
  const [red, green, blue] = [24, 16, 8].map((shift) => (dots.colour >>> shift) & 255);
  const stamps = new Map<number, Stamp>();
  for (const row of shown) {
    const size = dots.size(row);
    let stamp = stamps.get(size);
    if (!stamp) stamps.set(size, (stamp = stampOf(dots, size, scale, width)));
    const { offsets, opacities } = stamp;
    const centre = 4 * ((down(row) - top + margin) * width + across(row) - left + margin);
    for (let index = 0; index < offsets.length; index++) {
      const at = centre + offsets[index];
      pixels[at] = red;
      pixels[at + 1] = green;
      pixels[at + 2] = blue;
      pixels[at + 3] += opacities[index] * (255 - pixels[at + 3]);
    }
  }

  if (scratch.canvas.width < width) scratch.canvas.width = width;
  if (scratch.canvas.height < height) scratch.canvas.height = height;
  scratch.putImageData(new ImageData(pixels, width), 0, 0);
  context.save();
  context.resetTransform();
  context.drawImage(scratch.canvas, 0, 0, width, height, left - margin, top - margin, width, height);
  context.restore();
}

function stampOf({ marker, ring, alpha }: Dots, size: number, scale: number, imageWidth: number): Stamp {
  const [offsets, opacities]: number[][] = [[], []];
  const reach = Math.ceil((scale * (size + ring)) / 2);
  for (let down = -reach; down <= reach; down++) {
    for (let across = -reach; across <= reach; across++) {
      const beyond = DISTANCES[marker](across, down) - (scale * size) / 2;
      const covered = Math.min(1, 0.5 + (ring ? (scale * ring) / 2 - Math.abs(beyond) : -beyond));
      if (covered <= 0) continue;
      offsets.push(4 * (down * imageWidth + across));
      opacities.push(alpha * covered);
    }
  }
  return { offsets: Int32Array.from(offsets), opacities: Float32Array.from(opacities) };
}
