import { counted } from '../../syntax/counted.js';
import { quote, UsageError, WrapsmithError } from '../../syntax/problem.js';

/** The page numbers that a text such as `1,3-5,9-` names, in ascending order. Without a text, all of them. */
export function pageNumbers(text: string | undefined, pageCount: number): number[] {
  const ranges = (text ?? '1-').split(/[,;]/).map((part) => {
    const [, from, dash, to] = /^\s*(\d+)\s*(?:([-–])\s*(\d*))?\s*$/.exec(part) ?? [];
    const [first, last] = [Number(from), dash ? Number(to || Infinity) : Number(from)];
    if (first >= 1 && last >= first) return { first, last };
    throw new UsageError({
      code: 'bad-page-range',
      cause: `${quote(part)} in --pages is neither a page number nor a range of them`,
      remedy: 'Count from 1, as in 3-7 or 1,4,9-',
    });
  });
  const numbers = Array.from({ length: pageCount }, (_, index) => index + 1).filter((number) =>
    ranges.some(({ first, last }) => number >= first && number <= last),
  );
  if (numbers.length > 0 || text === undefined) return numbers;
  throw new WrapsmithError({
    code: 'no-such-page',
    cause: `the PDF has only ${counted(pageCount, 'page')}, so --pages ${text} leaves none`,
    remedy: 'Count pages from the first in the file, whatever number is printed on it',
  });
}
