import type { Size } from '../../../native/contract/geometry.js';
import { type Bitmap, brightness } from './bitmap.js';

/** One value for each pixel. */
export interface Plane extends Size {
  values: Float32Array;
}

export function planeOf({ width, height, pixels }: Bitmap): Plane {
  const values = new Float32Array(width * height);
  for (let at = 0; at < values.length; at++) values[at] = brightness(pixels[at]!);
  return { width, height, values };
}

/** Resampled under a triangle filter. `softness` above 1 widens the filter. */
export function resized(plane: Plane, width: number, height: number, softness = 1): Plane {
  if (width === plane.width && height === plane.height && softness === 1) return plane;
  return turned(turned(plane, width, softness), height, softness);
}

/** Resamples the rows and transposes, so that doing it twice resizes. */
function turned({ width, height, values }: Plane, length: number, softness: number): Plane {
  const result = new Float32Array(length * height);
  const step = width / length;
  const radius = Math.max(1, step) * softness;
  const kernels = Array.from({ length }, (_, index) => {
    const centre = (index + 0.5) * step - 0.5;
    const from = Math.max(0, Math.ceil(centre - radius));
    const count = Math.min(width - 1, Math.floor(centre + radius)) + 1 - from;
    const weights = Float32Array.from({ length: count }, (_unused, at) => 1 - Math.abs(from + at - centre) / radius);
    const total = weights.reduce((sum, weight) => sum + weight);
    return { from, weights: weights.map((weight) => weight / total) };
  });
  for (let y = 0; y < height; y++) {
    for (let index = 0; index < length; index++) {
      const { from, weights } = kernels[index]!;
      let sum = 0;
      for (let at = 0; at < weights.length; at++) sum += values[y * width + from + at]! * weights[at]!;
      result[index * height + y] = sum;
    }
  }
  return { width: height, height: length, values: result };
}

/** A plane less its mean, ready to be correlated. */
export interface Pattern extends Plane {
  /** The root of the sum of its squares. */
  energy: number;
}

export function patternOf({ width, height, values }: Plane): Pattern {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const centred = values.map((value) => value - mean);
  return { width, height, values: centred, energy: Math.sqrt(centred.reduce((sum, value) => sum + value * value, 0)) };
}

/** Normalised cross-correlation with the pattern's corner at `x`, `y`: 1 for the same picture, 0 where it does not fit. */
export function correlation(image: Plane, pattern: Pattern, x: number, y: number): number {
  const { width, height, values } = pattern;
  if (x < 0 || y < 0 || x + width > image.width || y + height > image.height) return 0;
  const pixels = image.values;
  let product = 0;
  let sum = 0;
  let squares = 0;
  for (let row = 0, at = 0; row < height; row++) {
    for (let from = (y + row) * image.width + x, end = from + width; from < end; from++, at++) {
      const value = pixels[from]!;
      product += value * values[at]!;
      sum += value;
      squares += value * value;
    }
  }
  const spread = squares - (sum * sum) / values.length;
  return spread < values.length / 4 ? 0 : product / (Math.sqrt(spread) * pattern.energy);
}
