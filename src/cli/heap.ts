import { setFlagsFromString } from 'node:v8';

/** For a command whose steps each leave much garbage. V8 would let the heap grow fourfold before it collects that. */
export function collectGarbageSooner(): void {
  setFlagsFromString('--heap-growing-percent=30');
}
