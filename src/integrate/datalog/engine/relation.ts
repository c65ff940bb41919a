export const NO_ROW = -1;
const FIRST_CAPACITY = 16;

function mix(hash: number, id: number): number {
  const product = Math.imul(hash ^ id, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** Rows of ids, one after another. Rows are only ever added, so those of one round of a recursion are a range. */
export class Relation {
  readonly width: number;
  size: number;
  cells: Int32Array;
  /** Finds a row by all its columns. */
  readonly whole: Index;
  private readonly indexes = new Map<string, Index>();

  constructor(width: number, size = 0) {
    this.width = width;
    this.size = size;
    this.cells = new Int32Array(width * Math.max(size, FIRST_CAPACITY));
    this.whole = this.indexOn(Array.from({ length: width }, (_, column) => column));
  }

  indexOn(columns: readonly number[]): Index {
    const name = columns.join();
    if (!this.indexes.has(name)) this.indexes.set(name, new Index(this, columns));
    return this.indexes.get(name)!;
  }

  /** Adds the row unless it is there, and gives its number either way. */
  add(row: Int32Array): number {
    const found = this.whole.first(row);
    if (found !== NO_ROW) return found;
    const offset = this.size * this.width;
    if (offset === this.cells.length) {
      const larger = new Int32Array(offset * 2);
      larger.set(this.cells);
      this.cells = larger;
    }
    for (let column = 0; column < this.width; column++) this.cells[offset + column] = row[column]!;
    return this.size++;
  }

  rowAt(row: number): Int32Array {
    return this.cells.subarray(row * this.width, (row + 1) * this.width);
  }
}

/** A chained hash table over some columns. It takes in new rows when it is next asked, and gives the newest first. */
class Index {
  private readonly relation: Relation;
  private readonly columns: readonly number[];
  private buckets = new Int32Array(0);
  private earlier = new Int32Array(0);
  private size = -1;

  constructor(relation: Relation, columns: readonly number[]) {
    this.relation = relation;
    this.columns = columns;
  }

  /** The newest row whose indexed columns hold `key`. */
  first(key: Int32Array): number {
    if (this.size < this.relation.size) this.catchUp();
    let hash = 0;
    for (let index = 0; index < this.columns.length; index++) hash = mix(hash, key[index]!);
    return this.seek(this.buckets[hash & (this.buckets.length - 1)]!, key);
  }

  /** The next older such row. Rows with one key stay chained in order when the table grows in between. */
  next(row: number, key: Int32Array): number {
    return this.seek(this.earlier[row]!, key);
  }

  private seek(from: number, key: Int32Array): number {
    const { columns, earlier } = this;
    const { cells, width } = this.relation;
    for (let row = from; row !== NO_ROW; row = earlier[row]!) {
      let index = 0;
      while (index < columns.length && cells[row * width + columns[index]!] === key[index]) index++;
      if (index === columns.length) return row;
    }
    return NO_ROW;
  }

  private catchUp(): void {
    const { cells, width, size } = this.relation;
    if (size >= this.earlier.length) {
      const capacity = 2 ** Math.ceil(Math.log2(size + FIRST_CAPACITY));
      this.buckets = new Int32Array(capacity * 2).fill(NO_ROW);
      this.earlier = new Int32Array(capacity);
      this.size = 0;
    }
    const { columns, buckets, earlier } = this;
    for (let row = this.size; row < size; row++) {
      let hash = 0;
      for (let index = 0; index < columns.length; index++) hash = mix(hash, cells[row * width + columns[index]!]!);
      const bucket = hash & (buckets.length - 1);
      earlier[row] = buckets[bucket]!;
      buckets[bucket] = row;
    }
    this.size = size;
  }
}
