import { violationsOf } from '../../src/records/schema/validator.js';

/** Where one record's XML breaks its schema. */
export const violationsIn = (schema, xml) => violationsOf(schema.grammar, xml);
