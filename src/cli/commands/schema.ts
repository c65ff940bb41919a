import { extname } from 'node:path';
import { Option, type Command } from 'commander';
import { schema, SCHEMA_LANGUAGES, type SchemaLanguage } from '../../commands/schema.js';
import { emitText } from '../output.js';

export function define(command: Command): void {
  command
    .argument('<wrapper>', 'an .elog, .w4f or .mdl file')
    .addOption(new Option('--as <language>', "by default the file's ending, or json-schema").choices(SCHEMA_LANGUAGES))
    .option('-o, --output <file>', 'write to a file')
    .addHelpText('after', '\nExample:\n  wrapsmith schema examples/shop.elog --as ts -o shop.ts')
    .action(async (wrapper: string, flags: { as?: SchemaLanguage; output?: string }) => {
      const ending = extname(flags.output ?? '')
        .slice(1)
        .toLowerCase();
      const as = flags.as ?? SCHEMA_LANGUAGES.find((language) => language === ending);
      await emitText(await schema(wrapper, { as }), { output: flags.output });
    });
}
