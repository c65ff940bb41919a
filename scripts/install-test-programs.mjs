// The tests drive a real Chromium, PostgreSQL and zsh. This installs whichever is missing, where apt-get may be used.
import { spawnSync } from 'node:child_process';

const succeeds = (command, stdio = 'ignore') => spawnSync(command, { shell: true, stdio }).status === 0;

const PROGRAMS = [
  {
    packages: 'chromium fonts-dejavu-core',
    isThere:
      'test -n "$WRAPSMITH_CHROMIUM" || command -v chromium || command -v chromium-browser || command -v google-chrome',
  },
  { packages: 'postgresql', isThere: 'command -v initdb || ls /usr/lib/postgresql/*/bin/initdb' },
  { packages: 'zsh', isThere: 'command -v zsh' },
];

const missing = PROGRAMS.filter(({ isThere }) => !succeeds(isThere))
  .map(({ packages }) => packages)
  .join(' ');
const asRoot = process.getuid?.() === 0 ? 'env' : 'sudo -n env';
const aptGet = `${asRoot} DEBIAN_FRONTEND=noninteractive apt-get -qq`;

if (missing && succeeds(`${aptGet} --version`)) {
  console.error(`Installing ${missing}...`);
  const command = `${aptGet} update; ${aptGet} install --yes --no-install-recommends ${missing}`;
  if (!succeeds(command, ['ignore', 'ignore', 'inherit'])) process.exitCode = 1;
} else if (missing) {
  console.error(`Tests that need these are skipped unless they are found elsewhere: ${missing}.`);
}
