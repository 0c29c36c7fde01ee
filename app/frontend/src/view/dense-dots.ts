// Thousands of dots of one colour, as one image. A canvas with no GPU takes a whole frame to fill them one
// at a time, and a tenth of that to add up their pixels.

export interface Dots {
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

export function paintDots(context: CanvasRenderingContext2D, rows: number[], dots: Dots): void {
  const { a: scale, e: shiftX, f: shiftY } = context.getTransform();
  const largest = rows.reduce((most, row) => Math.max(most, dots.size(row)), 0);
  // With this margin, a dot whose centre is on the canvas is whole in the image.
  const margin = Math.ceil((scale * (largest + dots.ring)) / 2);
  const { width, height } = context.canvas;
  const image = new ImageData(width + 2 * margin, height + 2 * margin);
  const pixels = image.data;
  const [red, green, blue] = [24, 16, 8].map((shift) => (dots.colour >>> shift) & 255);
  const stamps = new Map<number, Stamp>();
  for (const row of rows) {
    const x = Math.floor(scale * dots.x[row] + shiftX);
    const y = Math.floor(scale * dots.y[row] + shiftY);
    if (!(x >= 0 && x < width && y >= 0 && y < height)) continue;
    const size = dots.size(row);
    let stamp = stamps.get(size);
    if (!stamp) stamps.set(size, (stamp = stampOf(scale * size, scale * dots.ring, dots.alpha, image.width)));
    const { offsets, opacities } = stamp;
    const centre = 4 * ((y + margin) * image.width + x + margin);
    for (let index = 0; index < offsets.length; index++) {
      const at = centre + offsets[index];
      pixels[at] = red;
      pixels[at + 1] = green;
      pixels[at + 2] = blue;
      pixels[at + 3] += opacities[index] * (255 - pixels[at + 3]);
    }
  }
  scratch ??= document.createElement("canvas").getContext("2d");
  if (!scratch) return;
  if (scratch.canvas.width !== width || scratch.canvas.height !== height)
    Object.assign(scratch.canvas, { width, height });
  scratch.putImageData(image, -margin, -margin);
  context.save();
  context.resetTransform();
  context.drawImage(scratch.canvas, 0, 0);
  context.restore();
}

function stampOf(size: number, ring: number, alpha: number, imageWidth: number): Stamp {
  const [offsets, opacities]: number[][] = [[], []];
  const reach = Math.ceil((size + ring) / 2);
  for (let down = -reach; down <= reach; down++) {
    for (let across = -reach; across <= reach; across++) {
      const beyond = Math.hypot(across, down) - size / 2;
      const covered = Math.min(1, 0.5 + (ring ? ring / 2 - Math.abs(beyond) : -beyond));
      if (covered <= 0) continue;
      offsets.push(4 * (down * imageWidth + across));
      opacities.push(alpha * covered);
    }
  }
  return { offsets: Int32Array.from(offsets), opacities: Float32Array.from(opacities) };
}
