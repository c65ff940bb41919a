// The flags that say what to harvest, which `harvest` and `test` share.
import { Option } from 'commander';
import { DEFAULT_CONFIDENCE, DEFAULT_RELEVANCE } from '../extract/harvest/harvester.js';
import { DOMAINS } from '../commands/harvest.js';
import { fraction, repeated } from './flags.js';

export function harvestOptions(): Option[] {
  const confidence = `leave out values that are less likely to be right (default: ${DEFAULT_CONFIDENCE})`;
  const relevance = `the share of the fields that a page must show (default: ${DEFAULT_RELEVANCE})`;
  return [
    new Option('--domain <name>', `a ready request: ${DOMAINS.join(', ')}`),
    new Option('--fields <list>', 'the fields to find, such as name,price:money'),
    new Option('--schema <file>', 'the fields to find, as a JSON Schema, an XSD or a DTD'),
    new Option('--ontology <file>', 'their synonyms and known values, in Turtle or RDF/XML'),
    new Option('--rules <file>', 'further retrieval rules').argParser(repeated),
    new Option('--confidence <number>', confidence).argParser(fraction),
    new Option('--relevance <number>', relevance).argParser(fraction),
  ];
}
