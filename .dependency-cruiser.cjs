// Data flows down this list: a folder imports only from those before it.
const layers = [
  'syntax',
  'values',
  'page',
  'analysis',
  'records',
  'store',
  'formats',
  'fetch',
  'extract',
  'learn',
  'integrate',
  'core',
  'engine',
  'commands',
  'pipes',
  'server',
  'mcp',
  'cli',
];

module.exports = {
  forbidden: [
    ...layers.slice(0, -1).map((layer, index) => ({
      name: `layer-${layer}`,
      severity: 'error',
      from: { path: `^src/${layer}/` },
      to: { path: `^src/(${layers.slice(index + 1).join('|')})/` },
    })),
    { name: 'no-circles', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'extraction-is-pure',
      severity: 'error',
      from: { path: '^src/extract/' },
      to: { path: '^(node:)?(fs|http|https|net|child_process)(/|$)' },
    },
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
};
