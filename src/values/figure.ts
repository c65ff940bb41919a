const FIGURE = /^[^\p{L}\d]*\d[^\p{L}]*(?:e[-+]?\d+|\p{L}{1,2}[^\p{L}\d]*)?$/iu;

/** Whether a text is a quantity, a date in digits or the like, as opposed to a name. It may end in a short unit. */
export function isFigure(text: string): boolean {
  return FIGURE.test(text);
}
