#!/usr/bin/env node
import module from 'node:module';

// From Node.js 22 on, V8's code cache saves about a twelfth of a short run.
module.enableCompileCache?.();
await import('../dist/cli.js');
