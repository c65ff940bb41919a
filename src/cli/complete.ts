// What a shell can complete, from the same definitions that parse a command.
import type { Command } from 'commander';
import { programFor } from './program.js';

type Choice = readonly [word: string, description?: string];

const plain = (words: readonly string[] = []): Choice[] => words.map((word) => [word]);

function choicesAfter(program: Command, before: readonly string[], isFlag: boolean): Choice[] {
  const help = program.createHelp();
  let command = program;
  let position = 0;
  for (let at = 0; at < before.length; at++) {
    const word = before[at]!;
    const option = command.options.find(({ short, long }) => word === short || word === long);
    const inner = command.commands.find((each) => each.name() === word);
    if (option?.required && ++at === before.length) return plain(option.argChoices);
    if (inner) [command, position] = [inner, 0];
    else if (!word.startsWith('-')) position++;
  }
  if (isFlag) return help.visibleOptions(command).map(({ long, short, description }) => [long ?? short!, description]);
  const commands = position === 0 || before[0] === 'help' ? help.visibleCommands(command) : [];
  return [
    ...commands.map((each): Choice => [each.name(), each.description()]),
    ...plain(command.registeredArguments[position]?.argChoices),
  ];
}

/** A line for each way to complete the last of `typed`, with any description after a tab. */
export async function completionsOf(typed: readonly string[]): Promise<string> {
  // bash gives `--format=csv` as three words, and zsh as one.
  const words = typed.flatMap((word, at) =>
    word === '=' ? (at === typed.length - 1 ? '' : []) : (/^(--[\w-]+)=(.*)/.exec(word)?.slice(1) ?? word),
  );
  const start = words.pop() ?? '';
  const choices = choicesAfter(await programFor(words[0]), words, start.startsWith('-'));
  return choices.flatMap((choice) => (choice[0].startsWith(start) ? `${choice.join('\t')}\n` : [])).join('');
}
