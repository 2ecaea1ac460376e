import type { Rect } from '../../contract/geometry.js';
import { VARIANT } from '../api/ole.tables.js';
import { PROPERTY } from '../api/uia.tables.js';
import { takeVariant, type VariantValue } from '../ffi/ole.js';
import type { Element } from './client.js';

export type PropertyName = keyof typeof PROPERTY;

const IGNORE_DEFAULT = 1;
const variant = VARIANT.create();

/** An element's cached properties. One that its provider does not supply, or of another type, is undefined. */
export class Properties {
  constructor(private readonly value: (name: PropertyName) => VariantValue) {}

  static of(element: Element): Properties {
    return new Properties((name) => {
      const result = element.invoke('GetCachedPropertyValueEx', PROPERTY[name], IGNORE_DEFAULT, variant.fill(0));
      return result < 0 ? undefined : takeVariant(variant);
    });
  }

  text(name: PropertyName): string | undefined {
    const value = this.value(name);
    return typeof value === 'string' ? value : undefined;
  }

  number(name: PropertyName): number | undefined {
    const value = this.value(name);
    return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
  }

  flag(name: PropertyName): boolean | undefined {
    const value = this.value(name);
    return typeof value === 'boolean' ? value : undefined;
  }

  /** Unique on the desktop while the element lives, whichever client asks. */
  runtimeId(): string | undefined {
    const value = this.value('RuntimeId');
    return Array.isArray(value) && value.length > 0 ? value.join('.') : undefined;
  }

  bounds(): Rect {
    const value = this.value('BoundingRectangle');
    return toBounds(Array.isArray(value) ? value : []);
  }
}

/** Left, top, width and height. WPF gives infinities for "nowhere". */
export function toBounds(numbers: number[]): Rect {
  const [x = 0, y = 0, width = 0, height = 0] = numbers.every(Number.isFinite) ? numbers.map(Math.round) : [];
  return { x, y, width: Math.max(0, width), height: Math.max(0, height) };
}
