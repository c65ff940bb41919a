// Which differences between two readings, an hour apart, are noise beyond doubt.
import { expect, test } from 'vitest';
import { compare } from '../../src/pipes/changes/compare.js';
import { settleKey } from '../../src/pipes/changes/keys.js';

const [THEN, NOW] = ['2031-05-03T10:15:20Z', '2031-05-03T11:15:21Z'].map(Date.parse);

test.each([
  ['noise', 'Updated 3 May 2031, 10:15', 'Updated 3 May 2031, 11:15'],
  ['noise', 'Stand: 03.05.2031 12:14 Uhr', 'Stand: 03.05.2031 13:15 Uhr'],
  ['noise', 'As of 6:15 AM EDT', 'As of 7:15 AM EDT'],
  ['noise', '2031-05-03T10:15:19.250Z', '2031-05-03T11:15:20.100Z'],
  ['noise', 'It is 15:45:19', 'It is 16:45:20'],
  ['noise', 'Sat 3 May 2031, 10:15', 'Sat 3 May 2031, 11:15', 'line'],
  ['noise', '2031-05-03 10:15', '2031-05-03 11:15', 'updated_at'],
  ['noise', 'Page generated in 0.23 s', 'Page generated in 1.4 s'],
  ['noise', 'Server time: 09:02', 'Server time: 10:40'],
  ['noise', 'posted 23 hours ago', 'posted yesterday'],
  ['noise', 'updated 5 minutes ago', 'updated just now'],
  ['noise', '4w ago', '1m ago'],
  ['noise', 'https://a.example/f?id=1', 'https://a.example/f?utm_source=x&id=1&_=1935569720'],
  ['noise', 'https://a.example/f?X-Amz-Date=1&X-Amz-Signature=a', 'https://a.example/f?X-Amz-Date=2&X-Amz-Signature=b'],
  ['news', 'Valid as of 2031-05-02', 'Valid as of 2031-05-03'],
  ['news', 'Updated 1 April 2031, 09:00', 'Updated 3 May 2031, 11:15'],
  ['news', 'Last updated: 10:15', 'Last updated: 12:15'],
  ['news', '2031-04-01', '2031-05-03', 'updated'],
  ['news', 'Report generated 2031-04-01', 'Report generated 2031-05-01'],
  ['news', 'Departs 10:15', 'Departs 11:15'],
  ['news', '2031-05-03T10:15:00Z', '2031-05-03T11:15:00Z'],
  ['news', 'Best time 2:12:31', 'Best time 2:12:29'],
  ['news', 'Updated 3 days ago', 'Updated 5 minutes ago'],
  ['news', 'https://a.example/f?cb=winter', 'https://a.example/f?cb=summer'],
  ['news', 'Sponsored by Rep. Smith', 'Sponsored by Rep. Jones'],
])('%s: "%s" becomes "%s"', (verdict, before, after, name = 'note') => {
  const reading = (value, readAt) => ({
    columns: [{ name: 'id' }, { name }],
    key: ['id'],
    ignore: [],
    records: [{ id: 1, [name]: value }],
    readAt,
  });
  const { changes, ignored } = compare(reading(before, THEN), reading(after, NOW));
  expect([changes.length, ignored.length]).toEqual(verdict === 'news' ? [1, 0] : [0, 1]);
});

const VALUES = {
  image: (n) => `https://a.example/media/${n}`,
  src: (n) => `https://a.example/${n}.jpg?w=200`,
  seller_url: (n) => `https://a.example/seller/${n}`,
  url: (n) => `https://a.example/item/${n}`,
  number: (n) => `${n}.`,
  badge: () => 'New',
  title: (n) => `Lamp ${n}`,
  sku: (n) => `L-${n}`,
};

test.each([
  [['image', 'title', 'url', 'sku'], undefined, 'sku'],
  [['image', 'src', 'seller_url', 'title', 'url'], undefined, 'url'],
  [['number', 'badge', 'image', 'seller_url', 'title'], undefined, 'title'],
  [['image', 'title', 'url'], ['image'], 'url'],
  [['image', 'title', 'url'], ['title'], 'title'],
])('records with %j and the earlier key %j are keyed by %s', (names, earlier, key) => {
  const columns = names.map((name) => ({ name, type: VALUES[name](1).startsWith('http') ? 'url' : 'text' }));
  const records = [1, 2, 3].map((n) => Object.fromEntries(names.map((name) => [name, VALUES[name](n)])));
  expect(settleKey([], earlier, { columns, records }, [])).toEqual([key]);
});
