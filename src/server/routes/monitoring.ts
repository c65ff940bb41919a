// Health for a load balancer, and metrics in Prometheus's text format.
import { z } from 'zod';
import type { Service } from '../../pipes/service/service.js';
import { deliveryCounts, nodeStatuses } from '../../pipes/state/status.js';
import type { Api } from '../api.js';

type Sample = readonly [labels: Readonly<Record<string, string>>, value: number];

const PROMETHEUS_TEXT = 'text/plain; version=0.0.4; charset=utf-8';

export function addMonitoringRoutes(api: Api, service: Service): void {
  api.add({
    method: 'GET',
    path: '/health',
    summary: 'Answers 200 while the database answers and no source is late, and else 503',
    answer: z.object({ status: z.enum(['ok', 'late', 'no-database']) }),
    guard: () => undefined, // It tells nothing, and probes seldom have a token.
    async handle({ reply }) {
      const nodes = await nodeStatuses(service.state).catch(() => undefined);
      const isLate = nodes?.some(({ pipe, status }) => status === 'late' && service.catalog.get(pipe)?.pipe);
      const status = !nodes ? 'no-database' : isLate ? 'late' : 'ok';
      reply.status(status === 'ok' ? 200 : 503);
      return { status };
    },
  });
  api.add({
    method: 'GET',
    path: '/metrics',
    summary: 'Metrics for Prometheus',
    answer: [PROMETHEUS_TEXT],
    handle({ reply }) {
      reply.type(PROMETHEUS_TEXT);
      return metricsOf(service);
    },
  });
}

async function metricsOf({ state, catalog, counts }: Service): Promise<string> {
  const nodes = (await nodeStatuses(state)).filter(({ pipe, ranAt }) => ranAt && catalog.get(pipe));
  const perNode = (valueOf: (node: (typeof nodes)[number]) => number): Sample[] =>
    nodes.map((each) => [{ pipe: each.pipe, node: each.node }, valueOf(each)]);
  const files = catalog.list().map(({ name, problem }): Sample => [{ pipe: name }, problem ? 0 : 1]);
  const outbox = (await deliveryCounts(state)).map(({ count, ...labels }): Sample => [labels, count]);
  const failures = perNode(({ failures = 0 }) => failures);
  const records = perNode(({ records = 0 }) => records);
  const successes = perNode(({ goodAt }) => (goodAt ? Date.parse(goodAt) / 1000 : 0));
  return [
    metric('wrapsmith_pipe_valid', "Whether a pipe's file is sound", files),
    metric('wrapsmith_node_failures', 'Failed runs in a row of a source or stage', failures),
    metric('wrapsmith_node_records', 'Records in the last good data', records),
    metric('wrapsmith_node_last_success_timestamp_seconds', 'When it last ran well', successes),
    metric('wrapsmith_deliveries', 'Messages in the outbox', outbox),
    metric('wrapsmith_runs_total', 'Runs by this process', [
      [{ outcome: 'ok' }, counts.runs - counts.failedRuns],
      [{ outcome: 'failed' }, counts.failedRuns],
    ]),
    metric('wrapsmith_run_seconds_total', 'Time that those runs took', [[{}, counts.seconds]]),
    metric('wrapsmith_run_late_seconds_total', 'Time by which they started late', [[{}, counts.secondsLate]]),
    metric('process_resident_memory_bytes', 'Resident memory', [[{}, process.memoryUsage.rss()]]),
  ].join('');
}

function metric(name: string, help: string, samples: readonly Sample[]): string {
  const escaped = (text: string): string => text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n');
  const lines = samples.map(([labels, value]) => {
    const pairs = Object.entries(labels).map(([label, text]) => `${label}="${escaped(text)}"`);
    return `${name}${pairs.length > 0 ? `{${pairs.join(',')}}` : ''} ${value}\n`;
  });
  return `# HELP ${name} ${help}\n# TYPE ${name} ${name.endsWith('_total') ? 'counter' : 'gauge'}\n${lines.join('')}`;
}
