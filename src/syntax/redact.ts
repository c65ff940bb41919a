// Secrets that a user has written into an address or a setting, in place of naming a variable.

/** Each matches a secret alone. The look-behinds are bounded, so that the time stays linear. */
const IN_ADDRESSES = [
  /(?<=:\/\/[^\s/?#:"]{0,200}:)(?!\$\{|\{\{)[^\s/?#"\\]{1,500}(?=@)/g,
  /(?<=[?&](?:(?:access|api|auth|client|private)?[_-]?(?:token|secret)|api[_-]?key|password|pwd)=)(?!\$?\{)[^\s&#"'\\]+/gi,
  // A short value under these names is more likely to name an item.
  /(?<=[?&](?:key|auth|sig|signature)=)[\w%.~+/=-]{20,}/gi,
];
const IN_SETTINGS = [
  /(?<=\bwebhook["']?: {0,9}["']?https?:\/\/[^\s/]{1,300}\/)[^\s"',]+/g,
  /(?<=(?:authorization|cookie|secret|token|api-?key)["']?: {0,9}["']?)[^\s"'][^\r\n"',]*/gi,
];

/** A text with `***` for the passwords and keys in its addresses. */
export function redacted(text: string): string {
  return IN_ADDRESSES.reduce((rest, secret) => rest.replace(secret, '***'), text);
}

/** A file of settings, fit to be quoted in a message. Every place stays where it was. */
export function redactedSettings(text: string): string {
  const stars = (secret: string): string => (secret.includes('${') ? secret : '*'.repeat(secret.length));
  return [...IN_ADDRESSES, ...IN_SETTINGS].reduce((rest, secret) => rest.replace(secret, stars), text);
}

/** Plain data in which the sources of records and the texts of problems are redacted. Values stay as they are. */
export function withoutSecrets<Data>(data: Data): Data {
  const replace = (name: string, value: unknown): unknown =>
    typeof value === 'string' && ['_source', 'file', 'cause', 'remedy'].includes(name) ? redacted(value) : value;
  return JSON.parse(JSON.stringify(data, replace)) as Data;
}
