/** An amount of some unit, with how exactly it was written. */
export interface Measure {
  readonly dimension: string;
  /** The number as written, and the size of its unit in the dimension's base unit. */
  readonly number: number;
  readonly unit: number;
  /** The value of its last written digit. */
  readonly precision: number;
}

const INCH = 0.0254;
const UNITS: Record<string, [size: number, names: string][]> = {
  length: [
    [0.001, 'mm millimeter millimetre'],
    [0.01, 'cm centimeter centimetre'],
    [1, 'm meter metre'],
    [1000, 'km kilometer kilometre'],
    [INCH, 'in inch inche " ″ ”'],
    [12 * INCH, "ft foot feet ' ′ ’"],
    [36 * INCH, 'yd yard'],
    [1609.344, 'mi mile'],
  ],
  mass: [
    [1e-6, 'mg milligram'],
    [0.001, 'g gram gramme'],
    [1, 'kg kilo kilogram'],
    [1000, 't tonne'],
    [0.028349523, 'oz ounce'],
    [0.45359237, 'lb pound'],
  ],
  volume: [
    [0.001, 'ml cc cm3 milliliter millilitre'],
    [0.01, 'cl'],
    [1, 'l liter litre'],
    [0.0295735, 'floz'],
    [3.785411784, 'gal gallon'],
  ],
  area: [
    [1, 'm2 m² sqm'],
    [0.09290304, 'ft2 ft² sqft'],
    [10_000, 'ha hectare'],
    [4046.8564, 'acre'],
  ],
  speed: [
    [1, 'km/h kph kmh'],
    [1.609344, 'mph'],
  ],
  power: [
    [1, 'w watt'],
    [1000, 'kw kilowatt'],
    [745.7, 'hp horsepower'],
  ],
  data: [
    [1e3, 'kb'],
    [1e6, 'mb megabyte'],
    [1e9, 'gb gigabyte'],
    [1e12, 'tb terabyte'],
  ],
};
const UNIT_BY_NAME = new Map(
  Object.entries(UNITS).flatMap(([dimension, units]) =>
    units.flatMap(([unit, names]) => names.split(' ').map((name) => [name, { dimension, unit }] as const)),
  ),
);
const FEET_AND_INCHES = /^(\d)\s*(?:-|['′’]-?|(?:ft|feet|foot)\.?,?)\s*(\d|1[01])\s*(?:["″”]|''|in\.?|inch(?:es)?)?$/i;
const NUMBER_AND_UNIT = /^([1-9]\d{0,2}(?:,\d{3})+|\d+)(?:[.,](\d+))?\s*(\D.{0,12})$/;
/** Rounding never excuses a greater difference than this, so `2 m` is not `6 ft`. */
const GREATEST_ROUNDING = 0.01;

export function readMeasure(text: string): Measure | undefined {
  const [, feet, inches] = FEET_AND_INCHES.exec(text) ?? [];
  if (feet) return { dimension: 'length', number: 12 * Number(feet) + Number(inches), unit: INCH, precision: 1 };
  const [, whole, decimals = '', written] = NUMBER_AND_UNIT.exec(text) ?? [];
  const name = written?.toLowerCase().replace(/[\s.]/g, '');
  const found = name && (UNIT_BY_NAME.get(name) ?? (name.length > 2 && UNIT_BY_NAME.get(name.replace(/s$/, ''))));
  if (!found) return undefined;
  return { ...found, number: Number(`${whole!.replaceAll(',', '')}.${decimals}`), precision: 10 ** -decimals.length };
}

/** Whether one is the other, converted and rounded. */
export function areSameMeasure(one: Measure, other: Measure): boolean {
  if (one.dimension !== other.dimension) return false;
  if (one.unit === other.unit) return one.number === other.number;
  const size = one.number * one.unit;
  const rounding = Math.max(one.precision * one.unit, other.precision * other.unit) / 2;
  return Math.abs(size - other.number * other.unit) <= Math.min(rounding, GREATEST_ROUNDING * size);
}
