import { ChartLine } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { COLOURS } from '../page/painter.js';
import { Select } from '../ui/controls.js';
import { Awaiting, Empty } from '../ui/states.js';
import { useAnswer } from '../ui/useAnswer.js';
import type { PipeDetails } from './model.js';
import { numericFieldsOf, seriesOf, ticksOf, type NamedEntry, type Series } from './series.js';
import { amountText, pathOf } from './wording.js';

const PLOT = { width: 1000, height: 440, left: 96, right: 16, top: 12, bottom: 32 };
const TIME_TICKS = [0, 0.25, 0.5, 0.75, 1];
const TWO_DAYS_MS = 172_800_000;
const LINES_AT_ONCE = 5;

/** A value over time. */
export function Chart({ pipe }: { pipe: PipeDetails }): ReactNode {
  const nodes = pipe.nodes.map(({ node }) => node);
  const [chosen, choose] = useState({ node: nodes.at(-1) ?? '', field: '', key: '' });
  const query = new URLSearchParams({ node: chosen.node, limit: '10000' });
  const { answer: history, problem, refresh } = useAnswer<NamedEntry[]>(pathOf(pipe.name, `/history?${query}`));
  const lastRuns = pipe.nodes.map(({ ranAt }) => ranAt).join();
  useEffect(refresh, [refresh, lastRuns]);
  if (!history) return <Awaiting problem={problem} />;
  const fields = numericFieldsOf(history);
  const field = fields.includes(chosen.field) ? chosen.field : (fields[0] ?? '');
  const all = seriesOf(history, field);
  const lines = all.some(({ key }) => key === chosen.key)
    ? all.filter(({ key }) => key === chosen.key)
    : all.slice(0, LINES_AT_ONCE);
  return (
    <div className="scroll padded stack chart">
      <div className="row">
        <Select
          aria-label="Source or stage"
          value={chosen.node}
          choices={nodes}
          onChange={(node) => choose({ ...chosen, node })}
        />
        {fields.length > 0 && (
          <Select
            aria-label="Field"
            value={field}
            choices={fields}
            onChange={(field) => choose({ ...chosen, field })}
          />
        )}
        {all.length > 1 && (
          <Select
            aria-label="Record"
            value={chosen.key}
            choices={[['', 'Those that change most'], ...all.map(({ key, name }) => [key, name] as const)]}
            onChange={(key) => choose({ ...chosen, key })}
          />
        )}
      </div>
      {lines.length === 0 ? (
        <Empty icon={ChartLine} title="Nothing to draw yet">
          A field of the type number or money is drawn here once the pipe has run.
        </Empty>
      ) : (
        <Plot field={field} lines={lines} />
      )}
    </div>
  );
}

function Plot({ field, lines }: { field: string; lines: readonly Series[] }): ReactNode {
  const { width, height, left, right, top, bottom } = PLOT;
  const points = lines.flatMap((line) => line.points);
  const values = points.flatMap(({ value }) => value ?? []);
  const currencies = new Set(points.flatMap(({ value, currency }) => (value === undefined ? [] : [currency])));
  const [unit] = currencies.size === 1 ? currencies : [];
  const ticks = ticksOf(Math.min(...values), Math.max(...values));
  const [start, now] = [Math.min(...points.map(({ time }) => time)), Date.now()];
  const x = (time: number): number => left + ((time - start) / (now - start || 1)) * (width - left - right);
  const y = (value: number): number =>
    top + ((ticks.at(-1)! - value) / (ticks.at(-1)! - ticks[0]!)) * (height - top - bottom);
  const clock = new Intl.DateTimeFormat(
    undefined,
    now - start > TWO_DAYS_MS ? { dateStyle: 'medium' } : { timeStyle: 'medium' },
  );
  const steps = ({ points }: Series): string =>
    points
      .map(({ time, value }, index) => {
        if (value === undefined) return '';
        return `${points[index - 1]?.value === undefined ? 'M' : 'L'}${x(time)},${y(value)}H${x(points[index + 1]?.time ?? now)}`;
      })
      .join('');
  return (
    <figure className="card padded">
      <svg viewBox={`0 0 ${width} ${height}`} role="img" aria-label={`${field} over time`}>
        {ticks.map((tick) => (
          <g key={tick}>
            <line x1={left} x2={width - right} y1={y(tick)} y2={y(tick)} />
            <text x={left - 8} y={y(tick) + 4} textAnchor="end">
              {amountText(Number(tick.toPrecision(12)), unit)}
            </text>
          </g>
        ))}
        {TIME_TICKS.map((share) => (
          <text
            key={share}
            x={x(start + share * (now - start))}
            y={height - 8}
            textAnchor={share === 0 ? 'start' : share === 1 ? 'end' : 'middle'}
          >
            {clock.format(start + share * (now - start))}
          </text>
        ))}
        {lines.map((line, index) => (
          <g key={line.key} color={COLOURS[index]}>
            <path d={steps(line)} />
            {line.points.map(
              ({ time, value, currency }) =>
                value !== undefined && (
                  <circle key={time} cx={x(time)} cy={y(value)} r={4}>
                    <title>{`${line.name}: ${amountText(value, currency)} from ${new Date(time).toLocaleString()}`}</title>
                  </circle>
                ),
            )}
          </g>
        ))}
      </svg>
      <figcaption>
        {lines.map(({ key, name, points }, index) => {
          const { value, currency } = points.at(-1)!;
          return (
            <span key={key} className="row">
              <span className="swatch" style={{ color: COLOURS[index] }} />
              {name || field} <strong>{value === undefined ? 'gone' : amountText(value, currency)}</strong>
            </span>
          );
        })}
      </figcaption>
    </figure>
  );
}
